package tidemark;

import java.util.Objects;

/** The two types of client, and what each calls things. */
enum Type {
  PRODUCER("producer", "producer-metrics", "request"),
  CONSUMER("consumer", "consumer-coordinator-metrics", "commit");

  final String word;
  final String metricGroup;
  // The kind of request whose latency is reported.
  final String timed;

  Type(String word, String metricGroup, String timed) {
    this.word = word;
    this.metricGroup = metricGroup;
    this.timed = timed;
  }

  // Only the caller tells: applications give both types the same properties, serializers included.
  static Type underConstruction() {
    return StackWalker.getInstance()
        .walk(frames -> frames.map(Type::owning).filter(Objects::nonNull).findFirst())
        .orElseThrow(() -> new IllegalStateException("tidemark.Reporter belongs in interceptor.classes"));
  }

  private static Type owning(StackWalker.StackFrame frame) {
    for (Type type : values()) {
      if (frame.getClassName().contains("kafka.clients." + type.word + ".")) return type;
    }
    return null;
  }
}
