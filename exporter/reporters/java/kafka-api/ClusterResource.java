package org.apache.kafka.common;

public abstract class ClusterResource {
  public abstract String clusterId();
}
