package tidemark;

import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.management.AttributeNotFoundException;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;

/** Reads from JMX what a client measures itself, and no interceptor can. */
final class OwnMetrics {
  // What Kafka leaves unquoted in a bean's name.
  private static final Pattern PLAIN = Pattern.compile("[\\w%. \\t-]*");
  // A closing client may remove its bean this long before it says so.
  private static final long LONGEST_KEPT_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** A number that the client lacks is NaN. */
  static final class Reading {
    static final Reading NONE = new Reading(Double.NaN, Double.NaN, Double.NaN);

    final double latencyMillis;
    final double perSecond;
    final double retried;

    Reading(double latencyMillis, double perSecond, double retried) {
      this.latencyMillis = latencyMillis;
      this.perSecond = perSecond;
      this.retried = retried;
    }
  }

  private final Type type;
  private final String bean;
  private volatile boolean isShared;
  private boolean isFinal;
  private Reading latest = Reading.NONE;
  private long latestNanos = System.nanoTime();

  OwnMetrics(Type type, String clientId) {
    this.type = type;
    this.bean = "kafka." + type.word + ":type=" + type.metricGroup
        + ",client-id=" + (PLAIN.matcher(clientId).matches() ? clientId : ObjectName.quote(clientId));
  }

  // Clients with one id replace and remove each other's bean, so neither can trust it again.
  void meet(OwnMetrics other) {
    if (!bean.equals(other.bean)) return;
    isShared = true;
    other.isShared = true;
  }

  synchronized Reading read() {
    if (isShared) return Reading.NONE;
    if (isFinal) return latest;
    try {
      ObjectName name = ObjectName.getInstance(bean);
      // A closing client removes attributes one by one: a producer's rate goes with its connections.
      double latencyMillis = number(name, type.timed + "-latency-avg", latest.latencyMillis);
      double perSecond = number(name, type.timed + "-rate", latest.perSecond);
      double retried = type == Type.PRODUCER ? number(name, "record-retry-total", Double.NaN) : Double.NaN;
      latest = new Reading(latencyMillis, perSecond, retried);
      latestNanos = System.nanoTime();
    } catch (JMException | JMRuntimeException | SecurityException absent) {
      if (System.nanoTime() - latestNanos > LONGEST_KEPT_NANOS) latest = Reading.NONE;
    }
    return latest;
  }

  // The next client with this id takes the bean's name over.
  synchronized void readForTheLastTime() {
    read();
    isFinal = true;
  }

  private static double number(ObjectName name, String attribute, double ifAbsent) throws JMException {
    try {
      Object value = ManagementFactory.getPlatformMBeanServer().getAttribute(name, attribute);
      return value instanceof Number ? ((Number) value).doubleValue() : Double.NaN;
    } catch (AttributeNotFoundException absent) {
      return ifAbsent;
    }
  }
}
