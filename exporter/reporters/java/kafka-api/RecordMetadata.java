package org.apache.kafka.clients.producer;

public abstract class RecordMetadata {
  public abstract String topic();
}
