package org.apache.kafka.clients.consumer;

import java.util.Map;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;

public interface ConsumerInterceptor<K, V> extends Configurable {
  ConsumerRecords<K, V> onConsume(ConsumerRecords<K, V> records);
  void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets);
  void close();
}
