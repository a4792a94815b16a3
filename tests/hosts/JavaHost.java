// An application that puts the reporter through what Kafka's tools do not. It runs on clients 2.8 to 4.x.
// Arguments: a scenario, a topic, and the clients' properties as NAME=VALUE.
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;

class JavaHost {
  static final Properties properties = new Properties();
  static String topic;

  public static void main(String[] arguments) throws Exception {
    topic = arguments[1];
    for (String part : List.of("key", "value")) {
      properties.put(part + ".serializer", "org.apache.kafka.common.serialization.StringSerializer");
      properties.put(part + ".deserializer", "org.apache.kafka.common.serialization.StringDeserializer");
    }
    properties.put("auto.offset.reset", "earliest");
    properties.put("enable.auto.commit", "false");
    properties.put("fetch.max.wait.ms", "10");
    for (String property : List.of(arguments).subList(2, arguments.length)) {
      properties.put(property.split("=", 2)[0], property.split("=", 2)[1]);
    }
    JavaHost.class.getDeclaredMethod(arguments[0]).invoke(null);
    System.out.println("done");
  }

  static KafkaProducer<String, String> producerOf(int records) {
    KafkaProducer<String, String> producer = new KafkaProducer<>(properties);
    for (int i = 0; i < records; ++i) producer.send(new ProducerRecord<>(topic, "x"));
    return producer;
  }

  static void print(Map<MetricName, ? extends Metric> metrics, String name) {
    metrics.forEach((key, metric) -> {
      if (key.name().equals(name) && key.tags().size() == 1) {
        System.out.println(key.group() + ":" + name + ": " + metric.metricValue());
      }
    });
  }

  // Those of a single broker are left out, since they depend on which brokers a client happens to ask.
  static void printBeans() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    Set<String> lines = new TreeSet<>();
    for (ObjectName bean : server.queryNames(new ObjectName("kafka.*:*"), null)) {
      if (bean.getKeyProperty("node-id") != null)
        continue;
      for (MBeanAttributeInfo attribute : server.getMBeanInfo(bean).getAttributes()) {
        String name = attribute.getName();
        boolean isExact = name.equals("record-send-total") || name.equals("commit-total");
        lines.add("bean " + bean + " " + name + (isExact ? " " + server.getAttribute(bean, name) : ""));
      }
    }
    lines.forEach(System.out::println);
  }

  // 100 records are delivered and read, and 100 are larger than the topic allows.
  static void roundTrip() throws Exception {
    try (KafkaProducer<String, String> producer = producerOf(100);
        KafkaConsumer<String, String> consumer = new KafkaConsumer<>(properties)) {
      producer.flush();
      for (int i = 0; i < 100; ++i) producer.send(new ProducerRecord<>(topic, "x".repeat(30_000)));
      producer.flush();
      consumer.subscribe(List.of(topic));
      for (int read = 0; read < 100;) read += consumer.poll(Duration.ofSeconds(1)).count();
      for (int i = 0; i < 3; ++i) consumer.commitSync();
      print(producer.metrics(), "request-latency-avg");
      print(consumer.metrics(), "commit-latency-avg");
      printBeans();
    }
  }

  static void produce() {
    try (KafkaProducer<String, String> producer = producerOf(100)) {
      producer.flush();
      print(producer.metrics(), "record-retry-total");
      print(producer.metrics(), "record-send-total");
    }
  }

  static void stay() {
    producerOf(100);
    while (true) LockSupport.park();
  }

  static void leaveOpen() {
    producerOf(100).flush();
  }

  static void closeAtOnce() {
    producerOf(100).close(Duration.ZERO);
  }

  // The 100 records behind the first are delivered after close(), being of its batch.
  static void closeInCallback() throws Exception {
    properties.put("linger.ms", "60000");
    KafkaProducer<String, String> producer = producerOf(0);
    producer.send(new ProducerRecord<>(topic, "x"), (metadata, failure) -> producer.close(Duration.ZERO));
    for (int i = 0; i < 100; ++i) producer.send(new ProducerRecord<>(topic, "x"));
    producer.flush();
  }

  static void closeInShutdownHook() {
    properties.put("linger.ms", "60000");
    Runtime.getRuntime().addShutdownHook(new Thread(producerOf(100)::close));
  }

  // A record that is delivered, two whose topics are the same when cut, and one that is null.
  static void oddRecords() {
    producerOf(1).close();
    properties.put("max.block.ms", "0");
    try (KafkaProducer<String, String> producer = producerOf(0)) {
      for (String end : List.of("a", "b")) {
        producer.send(new ProducerRecord<>("\ud800"
                + "\u20ac".repeat(400) + end,
            "x"));
      }
      try {
        producer.send(null);
      } catch (NullPointerException expected) {
        System.out.println("refused null");
      }
    }
  }

  static void twins() {
    try (KafkaProducer<String, String> one = producerOf(100);
        KafkaProducer<String, String> other = producerOf(100)) {
      one.flush();
      other.flush();
    }
  }

  // The first pair fail after the reporter is configured. So do the second, and 2.8 does not close it then.
  static void failToConstruct() throws Exception {
    for (Map<String, String> mistake : List.of(Map.of("bootstrap.servers", "no-port"),
             Map.of("interceptor.classes", "tidemark.Reporter,java.lang.Object"))) {
      Properties wrong = (Properties) properties.clone();
      wrong.putAll(mistake);
      for (Runnable construct :
          List.<Runnable>of(() -> new KafkaProducer<>(wrong), () -> new KafkaConsumer<>(wrong))) {
        try {
          construct.run();
        } catch (KafkaException expected) {
          System.out.println(expected.getMessage());
        }
      }
    }
    while (reportersThreads() > 0) {
      System.gc();
      Thread.sleep(200);
    }
  }

  // 1,000 clients, of which each producer delivers a record.
  static void churn() throws Exception {
    for (int i = 0; i < 500; ++i) {
      KafkaConsumer<String, String> consumer = new KafkaConsumer<>(properties);
      producerOf(1).close();
      if (reportersThreads() == 0)
        throw new AssertionError("no thread reports for the consumer");
      consumer.close();
    }
    while (reportersThreads() > 0) Thread.sleep(20);
    Thread.getAllStackTraces().keySet().forEach(thread -> System.out.println("left: " + thread.getName()));
  }

  static long reportersThreads() {
    Thread[] threads = new Thread[100];
    Thread.enumerate(threads);
    return Arrays.stream(threads)
        .filter(thread -> thread != null && thread.getName().startsWith("tidemark"))
        .count();
  }

  // For ConsumerPerformance, whose --print-metrics comes before the commit that it makes on closing.
  public static class LastCommitLatency implements MetricsReporter {
    public void metricRemoval(KafkaMetric metric) {
      print(Map.of(metric.metricName(), metric), "commit-latency-avg");
    }

    public void configure(Map<String, ?> configs) {}
    public void init(List<KafkaMetric> metrics) {}
    public void metricChange(KafkaMetric metric) {}
    public void close() {}
  }
}
