package tidemark;

import java.util.concurrent.atomic.AtomicBoolean;

/** Lines on standard error. */
final class Log {
  private static final AtomicBoolean hasSaidUnexpected = new AtomicBoolean();

  private Log() {}

  static void say(String text) {
    System.err.println("tidemark-reporter: " + text);
  }

  // Only the first, since a hook may fail for every record.
  static void unexpected(Throwable fault) {
    if (!hasSaidUnexpected.getAndSet(true)) say("counts may be missing: " + fault);
  }
}
