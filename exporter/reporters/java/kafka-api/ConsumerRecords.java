package org.apache.kafka.clients.consumer;

import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

public abstract class ConsumerRecords<K, V> {
  public abstract Set<TopicPartition> partitions();
  public abstract List<ConsumerRecord<K, V>> records(TopicPartition partition);
}
