package tidemark;

import static java.util.Map.entry;

import java.util.Map;

/** Names a record's failure as librdkafka does, so that one query and one runbook serve every language. */
final class Causes {
  // By name, since no version of the client has all of these classes.
  private static final Map<String, String> NAMES = Map.ofEntries(
      entry("BufferExhaustedException", "_QUEUE_FULL"),
      entry("ClusterAuthorizationException", "CLUSTER_AUTHORIZATION_FAILED"),
      entry("CorruptRecordException", "INVALID_MSG"),
      entry("InvalidProducerEpochException", "INVALID_PRODUCER_EPOCH"),
      entry("InvalidRecordException", "INVALID_RECORD"),
      entry("InvalidRequiredAcksException", "INVALID_REQUIRED_ACKS"),
      entry("InvalidTimestampException", "INVALID_TIMESTAMP"),
      entry("InvalidTopicException", "TOPIC_EXCEPTION"),
      entry("InvalidTxnStateException", "INVALID_TXN_STATE"),
      entry("KafkaStorageException", "KAFKA_STORAGE_ERROR"),
      entry("LeaderNotAvailableException", "LEADER_NOT_AVAILABLE"), entry("NetworkException", "_TRANSPORT"),
      entry("NotEnoughReplicasAfterAppendException", "NOT_ENOUGH_REPLICAS_AFTER_APPEND"),
      entry("NotEnoughReplicasException", "NOT_ENOUGH_REPLICAS"),
      entry("NotLeaderOrFollowerException", "NOT_LEADER_FOR_PARTITION"),
      entry("OutOfOrderSequenceException", "OUT_OF_ORDER_SEQUENCE_NUMBER"),
      entry("PolicyViolationException", "POLICY_VIOLATION"),
      entry("ProducerFencedException", "PRODUCER_FENCED"),
      entry("RecordBatchTooLargeException", "RECORD_LIST_TOO_LARGE"),
      entry("RecordTooLargeException", "MSG_SIZE_TOO_LARGE"),
      entry("SaslAuthenticationException", "SASL_AUTHENTICATION_FAILED"),
      entry("TimeoutException", "_MSG_TIMED_OUT"),
      entry("TopicAuthorizationException", "TOPIC_AUTHORIZATION_FAILED"),
      entry("TransactionAbortedException", "_PURGE_QUEUE"),
      entry("TransactionalIdAuthorizationException", "TRANSACTIONAL_ID_AUTHORIZATION_FAILED"),
      entry("UnknownProducerIdException", "UNKNOWN_PRODUCER_ID"), entry("UnknownServerException", "UNKNOWN"),
      entry("UnknownTopicOrPartitionException", "UNKNOWN_TOPIC_OR_PART"),
      entry("UnsupportedCompressionTypeException", "UNSUPPORTED_COMPRESSION_TYPE"),
      entry("UnsupportedForMessageFormatException", "UNSUPPORTED_FOR_MESSAGE_FORMAT"),
      entry("UnsupportedVersionException", "UNSUPPORTED_VERSION"));

  private Causes() {}

  static String nameOf(Exception failure) {
    if (!simpleName(failure).equals("KafkaException")) return lookUp(failure);
    // Kafka has no class for a forced close, and wraps the error that a transaction failed with.
    if (String.valueOf(failure.getMessage()).startsWith("Producer is closed forcefully")) return "_DESTROY";
    return lookUp(failure.getCause() == null ? failure : failure.getCause());
  }

  private static String lookUp(Throwable failure) {
    String name = simpleName(failure);
    return NAMES.getOrDefault(name, name);
  }

  // Class.getSimpleName is empty for an anonymous class.
  private static String simpleName(Throwable failure) {
    String name = failure.getClass().getName();
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
