package org.apache.kafka.common;

public abstract class TopicPartition {
  public abstract String topic();
}
