// Stands in for MSK's side of an OAUTHBEARER login. It admits a presigned URL for eu-west-1, and appends each
// token to the file that the listener's JAAS option "record" names, so that a test can check its signature.
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerValidatorCallback;

public class MskValidator implements AuthenticateCallbackHandler {
  private record Token(String value, Set<String> scope, long lifetimeMs, String principalName,
      Long startTimeMs) implements OAuthBearerToken {}

  private Path log;

  @Override
  public void configure(Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> jaas) {
    log = Path.of((String) jaas.get(0).getOptions().get("record"));
  }

  @Override
  public void handle(Callback[] callbacks) throws IOException, UnsupportedCallbackException {
    if (!(callbacks[0] instanceof OAuthBearerValidatorCallback login)) {
      throw new UnsupportedCallbackException(callbacks[0]);
    }
    String url = new String(Base64.getUrlDecoder().decode(login.tokenValue()), StandardCharsets.UTF_8);
    if (!url.startsWith("https://kafka.eu-west-1.amazonaws.com/?")) {
      login.error("invalid_token", null, null);
      return;
    }
    Files.writeString(log, login.tokenValue() + "\n", CREATE, APPEND);
    login.token(new Token(login.tokenValue(), Set.of(), System.currentTimeMillis() + 900_000, "role", null));
  }

  @Override
  public void close() {}
}
