package org.apache.kafka.clients.producer;

import org.apache.kafka.common.Configurable;

public interface ProducerInterceptor<K, V> extends Configurable {
  ProducerRecord<K, V> onSend(ProducerRecord<K, V> record);
  void onAcknowledgement(RecordMetadata metadata, Exception exception);
  void close();
}
