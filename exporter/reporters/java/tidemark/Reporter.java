package tidemark;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.TopicPartition;

/**
 * Reports a producer's or a consumer's counts to Tidemark: {@code interceptor.classes=tidemark.Reporter}.
 * Each client makes an instance of its own. No method throws.
 */
public final class Reporter<K, V>
    implements ProducerInterceptor<K, V>, ConsumerInterceptor<K, V>, ClusterResourceListener {
  // Null when this instance counts nothing.
  private volatile Client client;

  public Reporter() {}

  @Override
  public void configure(Map<String, ?> configs) {
    try {
      Client configured = new Client(Type.underConstruction(), configs, this);
      if (Sender.INSTANCE.add(configured)) client = configured;
    } catch (Throwable fault) {
      Log.unexpected(fault);
    }
  }

  @Override
  public void onUpdate(ClusterResource cluster) {
    try {
      if (client != null) client.reached(cluster.clusterId());
    } catch (Throwable fault) {
      Log.unexpected(fault);
    }
  }

  @Override
  public ProducerRecord<K, V> onSend(ProducerRecord<K, V> record) {
    try {
      if (client != null) client.offer(record == null ? null : record.topic());
    } catch (Throwable fault) {
      Log.unexpected(fault);
    }
    return record;
  }

  // Later 4.x clients call an overload with headers, which calls this one by default.
  @Override
  public void onAcknowledgement(RecordMetadata metadata, Exception exception) {
    try {
      if (client != null) client.settle(metadata == null ? null : metadata.topic(), exception);
    } catch (Throwable fault) {
      Log.unexpected(fault);
    }
  }

  @Override
  public ConsumerRecords<K, V> onConsume(ConsumerRecords<K, V> records) {
    try {
      if (client == null || records == null) return records;
      for (TopicPartition partition : records.partitions()) {
        client.succeeded.add(partition.topic(), records.records(partition).size());
      }
    } catch (Throwable fault) {
      Log.unexpected(fault);
    }
    return records;
  }

  // A 4.4 consumer has removed its commit metrics by the time that it calls close().
  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {
    try {
      if (client != null) client.metrics.read();
    } catch (Throwable fault) {
      Log.unexpected(fault);
    }
  }

  @Override
  public void close() {
    try {
      if (client != null && client.close()) Sender.INSTANCE.flush();
    } catch (Throwable fault) {
      Log.unexpected(fault);
    }
  }
}
