package tidemark;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** A document in the report format, version 1. */
final class Report {
  private final StringJoiner clients = new StringJoiner(",");

  void add(Client client, boolean closed) {
    OwnMetrics.Reading own = client.metrics.read();
    StringJoiner entry = new StringJoiner(",", "{", "}");
    entry.add("\"instance\":" + quoted(client.instance));
    entry.add("\"type\":" + quoted(client.type.word));
    entry.add("\"client_id\":" + quoted(client.label));
    entry.add("\"cluster_id\":" + quoted(client.clusterId()));
    entry.add("\"age_ms\":" + client.ageMillis());
    entry.add("\"closed\":" + closed);
    if (client.type == Type.PRODUCER) {
      addProduced(entry, client);
      if (isKnown(own.retried)) entry.add("\"retried\":" + (long) own.retried);
    } else {
      addConsumed(entry, client);
    }
    if (isKnown(own.latencyMillis)) {
      String weight = isKnown(own.perSecond) ? ",\"per_second\":" + own.perSecond : "";
      entry.add("\"" + client.type.timed + "_latency\":{\"avg_ms\":" + own.latencyMillis + weight + "}");
    }
    clients.add(entry.toString());
  }

  boolean isEmpty() {
    return clients.length() == 0;
  }

  byte[] toJson(String application) {
    String head = "{\"version\":1,\"source\":\"java\",\"encoding\":\"percent\",\"application\":";
    return (head + quoted(application) + ",\"clients\":[" + clients + "]}").getBytes(US_ASCII);
  }

  private static void addProduced(StringJoiner entry, Client client) {
    Set<String> topics = new HashSet<>(client.succeeded.names());
    topics.addAll(client.failed.names());
    UnaryOperator<String> results =
        topic -> "\"sent\":" + client.succeeded.of(topic) + ",\"failed\":" + client.failed.of(topic);
    entry.add("\"topics\":" + list(topics, results));
    entry.add("\"errors\":" + list(client.causes.names(), cause -> "\"count\":" + client.causes.of(cause)));
    entry.add("\"queued\":" + client.queued());
  }

  private static void addConsumed(StringJoiner entry, Client client) {
    Tally consumed = client.succeeded;
    entry.add("\"group\":" + quoted(client.group));
    entry.add("\"topics\":" + list(consumed.names(), topic -> "\"consumed\":" + consumed.of(topic)));
  }

  // Kafka times requests on the wall clock, so a step of it can make an average negative.
  private static boolean isKnown(double number) {
    return Double.isFinite(number) && number >= 0;
  }

  private static String list(Set<String> names, UnaryOperator<String> counts) {
    StringJoiner items = new StringJoiner(",", "[", "]");
    for (String name : names) items.add("{\"name\":" + quoted(name) + "," + counts.apply(name) + "}");
    return items.toString();
  }

  private static String quoted(String name) {
    StringBuilder text = new StringBuilder("\"");
    for (byte next : Names.fit(name).getBytes(UTF_8)) {
      if (next >= ' ' && next <= '~' && "%\"\\".indexOf(next) < 0) {
        text.append((char) next);
      } else {
        text.append('%')
            .append(Character.forDigit(next >> 4 & 0xF, 16))
            .append(Character.forDigit(next & 0xF, 16));
      }
    }
    return text.append('"').toString();
  }
}
