package tidemark;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The exporter that the environment names. Only the sender's thread uses it. */
final class Destination {
  // Not java.net.URI, which refuses the underscores that containers' names may have.
  private static final Pattern URL = Pattern.compile("(?i)http://"
      + "(?<authority>(?<host>[\\w.-]+|\\[[\\w:.%]+\\])(?::(?<port>[0-9]{1,5}))?)(?<path>/[!-~&&[^@?#]]*)?");

  private final String application = setting("TIDEMARK_APPLICATION", Names.ofProgram());
  private final Matcher url = URL.matcher(setting("TIDEMARK_URL", "http://127.0.0.1:9309"));
  // A token that comes from a file often ends in a newline.
  private final String token = setting("TIDEMARK_TOKEN", "").split("[\r\n]", 2)[0];
  private final String mistake = findMistake();
  // The last attempt failed, and that has been said.
  private boolean isFailing;

  void deliver(Report report) {
    if (mistake != null) {
      if (!isFailing) Log.say("nothing is reported: " + mistake);
      isFailing = true;
      return;
    }
    String problem = post(report.toJson(application));
    String to = url.group("authority");
    if (problem != null && !isFailing)
      Log.say("cannot report to " + to + ", and will keep trying: " + problem);
    if (problem == null && isFailing) Log.say("reporting to " + to + " again");
    isFailing = problem != null;
  }

  private static String setting(String variable, String fallback) {
    String value = System.getenv(variable);
    return value == null || value.isEmpty() ? fallback : value;
  }

  private String findMistake() {
    if (!url.matches() || port() > 65_535) return "TIDEMARK_URL must look like http://HOST:PORT";
    if (token.matches("[!-~]{0,1024}")) return null;
    return "TIDEMARK_TOKEN must be at most 1024 printable characters, without spaces";
  }

  private int port() {
    return url.group("port") == null ? 80 : Integer.parseInt(url.group("port"));
  }

  // Returns what went wrong, or null.
  private String post(byte[] body) {
    String prefix = url.group("path") == null ? "" : url.group("path").replaceFirst("/+$", "");
    String head = "POST " + prefix + "/v1/reports HTTP/1.1\r\nHost: " + url.group("authority")
        + "\r\nContent-Type: application/json\r\nContent-Length: " + body.length
        + "\r\nConnection: close\r\n" + (token.isEmpty() ? "" : "Authorization: Bearer " + token + "\r\n")
        + "\r\n";
    ByteBuffer request = ByteBuffer.allocate(head.length() + body.length);
    request.put(head.getBytes(US_ASCII)).put(body).flip();
    try {
      return problemWith(Connection.exchange(url.group("host"), port(), request));
    } catch (UnknownHostException fault) {
      return "its name is not known";
    } catch (IOException fault) {
      return fault.getMessage() == null ? fault.toString() : fault.getMessage();
    }
  }

  private static String problemWith(String reply) {
    int status = "HTTP/1.1 ".length();
    if (!reply.startsWith("HTTP/1.")) return "it did not answer in HTTP";
    if (reply.startsWith("2", status)) return null;
    if (reply.startsWith("401", status))
      return "it refused the token; set TIDEMARK_TOKEN to its clients.token";
    if (reply.startsWith("404", status))
      return "it has no /v1/reports; use the exporter's clients.listen_address";
    return "it refused the report; see its log";
  }
}
