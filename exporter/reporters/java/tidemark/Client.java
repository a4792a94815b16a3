package tidemark;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** What is known of one producer or consumer. Its threads count, and the sender's reads. */
final class Client {
  private static final long LONGEST_SETTLING_NANOS = TimeUnit.SECONDS.toNanos(10);

  final String instance = UUID.randomUUID().toString();
  final Type type;
  final String label;
  final String group;
  final OwnMetrics metrics;
  // By topic: delivered or consumed records, and failed ones.
  final Tally succeeded = new Tally();
  final Tally failed = new Tally();
  final Tally causes = new Tally();

  private final long createdNanos = System.nanoTime();
  private final LongAdder offered = new LongAdder();
  private final AtomicLong settled = new AtomicLong();
  private final WeakReference<Object> configs;
  private final WeakReference<Object> interceptor;
  private volatile String clusterId;
  private volatile Long closedNanos;

  Client(Type type, Map<String, ?> configs, Object interceptor) {
    // Kafka puts the id here also when it has generated it.
    String clientId = Objects.toString(configs.get("client.id"), "");
    this.type = type;
    this.group = Objects.toString(configs.get("group.id"), "").trim();
    this.label = Names.withoutGeneratedParts(clientId, group);
    this.metrics = new OwnMetrics(type, clientId);
    this.configs = new WeakReference<>(configs);
    this.interceptor = new WeakReference<>(interceptor);
  }

  // A client gives the same map to each of its interceptors.
  boolean isSameAs(Client other) {
    Object mine = configs.get();
    return mine != null && mine == other.configs.get();
  }

  void reached(String cluster) {
    clusterId = cluster == null ? "" : cluster;
  }

  // Here and in settle, the topic is null when the record is.
  void offer(String topic) {
    offered.increment();
    // A topic that nothing gets through to shows 0 sent.
    if (topic != null) succeeded.add(topic, 0);
  }

  void settle(String topic, Exception failure) {
    settled.incrementAndGet();
    if (topic != null) (failure == null ? succeeded : failed).add(topic, 1);
    if (failure != null) causes.add(Causes.nameOf(failure), 1);
  }

  // False if it was closed already.
  synchronized boolean close() {
    if (closedNanos != null) return false;
    metrics.readForTheLastTime();
    closedNanos = System.nanoTime();
    return true;
  }

  // A client may be dropped without close(): by its application, or by a constructor that fails early.
  boolean isClosed() {
    return closedNanos != null || interceptor.get() == null;
  }

  // A producer that is closed from a callback settles its last records afterwards.
  boolean isFinished() {
    Long closed = closedNanos;
    return isClosed()
        && (closed == null || queued() == 0 || System.nanoTime() - closed > LONGEST_SETTLING_NANOS);
  }

  // One whose constructor fails never has. In a retry loop, those would use up the exporter's instances.
  boolean hasRun() {
    return clusterId != null || offered.sum() > 0;
  }

  String clusterId() {
    return clusterId == null ? "" : clusterId;
  }

  long ageMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - createdNanos);
  }

  long queued() {
    long done = settled.get();
    return Math.max(0, offered.sum() - done);
  }
}
