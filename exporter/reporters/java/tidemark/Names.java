package tidemark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.util.regex.Pattern;

/** Makes labels of names. */
final class Names {
  private static final int MOST_BYTES = 1024;
  private static final Pattern NUMBERED = Pattern.compile("-[0-9]+$");
  private static final Pattern STREAMS_PROCESS =
      Pattern.compile("-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}(?=-StreamThread-|-global-)");

  private Names() {}

  // Well-formed Unicode that the exporter takes.
  static String fit(String name) {
    byte[] bytes = name.getBytes(UTF_8);
    int end = Math.min(bytes.length, MOST_BYTES);
    while (end < bytes.length && (bytes[end] & 0xC0) == 0x80) --end;
    return new String(bytes, 0, end, UTF_8);
  }

  // Kafka's serial number and Streams' UUID would make new series for each client and each start.
  static String withoutGeneratedParts(String clientId, String group) {
    String stem = NUMBERED.matcher(clientId).replaceFirst("");
    if (stem.equals("producer") || stem.equals("consumer-" + group)) return stem;
    if (stem.equals("consumer-null") && group.isEmpty()) return "consumer";
    return STREAMS_PROCESS.matcher(clientId).replaceFirst("");
  }

  // The jar or the main class, and never the arguments, which may hold secrets.
  static String ofProgram() {
    String command = System.getProperty("sun.java.command", "");
    String classPath = System.getProperty("java.class.path", "");
    if (classPath.endsWith(".jar") && command.startsWith(classPath)) {
      return new File(classPath.substring(0, classPath.length() - ".jar".length())).getName();
    }
    String main = command.split(" ", 2)[0];
    return main.isEmpty() ? "java" : main.substring(main.lastIndexOf('.') + 1);
  }
}
