package org.apache.kafka.clients.consumer;

public abstract class ConsumerRecord<K, V> {}
