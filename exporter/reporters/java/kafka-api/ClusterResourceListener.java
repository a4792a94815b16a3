package org.apache.kafka.common;

public interface ClusterResourceListener {
  void onUpdate(ClusterResource cluster);
}
