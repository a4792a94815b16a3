package org.apache.kafka.clients.producer;

public abstract class ProducerRecord<K, V> {
  public abstract String topic();
}
