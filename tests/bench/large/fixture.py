"""Fills the brokers with the fixture's topics, records and commits."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from confluent_kafka import ConsumerGroupTopicPartitions, KafkaError, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic, OffsetSpec
from processes import Failure, step
from shape import (
    BROKERS,
    PARTITIONS_PER_TOPIC,
    RECORDS_PER_PARTITION,
    Shape,
    committed_offset,
    group_name,
    record_timestamp,
    topic_name,
)

PATIENCE = 300
RECORD = b"x" * 100


def _batches(count: int, size: int = 100) -> Iterator[range]:
    return (range(first, min(first + size, count)) for first in range(0, count, size))


def _await_brokers(admin: AdminClient) -> None:
    deadline = time.monotonic() + PATIENCE
    while len(admin.list_topics(timeout=PATIENCE).brokers) < BROKERS:
        if time.monotonic() > deadline:
            raise Failure("the brokers did not form a cluster")
        time.sleep(0.2)


def _create(admin: AdminClient, topics: range) -> None:
    wanted = [NewTopic(topic_name(topic), PARTITIONS_PER_TOPIC, 1) for topic in topics]
    for outcome in admin.create_topics(wanted, operation_timeout=PATIENCE, request_timeout=PATIENCE).values():
        outcome.result()


def _await_logs(server: str, topics: range) -> None:
    """The controller answers long before the brokers have made the logs, and a producer's retries would slow them."""
    admin = AdminClient({"bootstrap.servers": server, "log_level": 2})
    missing = [TopicPartition(topic_name(topic), one) for topic in topics for one in range(PARTITIONS_PER_TOPIC)]
    deadline = time.monotonic() + PATIENCE
    while True:
        outcomes = admin.list_offsets(dict.fromkeys(missing, OffsetSpec.latest()), request_timeout=60)
        missing = [partition for partition, outcome in outcomes.items() if outcome.exception()]
        if not missing:
            return
        if time.monotonic() > deadline:
            raise Failure(f"{missing[0].topic} has no log: {outcomes[missing[0]].exception()}")
        time.sleep(0.5)


def _produce(server: str, topics: range, made_at_ms: int) -> None:
    errors: list[KafkaError] = []
    # A producer for each batch, because librdkafka slows down with the number of topics that it knows.
    producer = Producer(
        {
            "bootstrap.servers": server,
            "log_level": 2,
            "linger.ms": 1000,
            "delivery.report.only.error": True,
            "on_delivery": lambda error, _: errors.append(error),
        }
    )
    for name in map(topic_name, topics):
        for partition in range(PARTITIONS_PER_TOPIC):
            for offset in range(RECORDS_PER_PARTITION):
                producer.produce(name, RECORD, partition=partition, timestamp=record_timestamp(offset, made_at_ms))
    if producer.flush(PATIENCE) or errors:
        raise Failure(f"the fixture's records were not all delivered: {errors[:1]}")


def _start_commit(admin: AdminClient, shape: Shape, group: int) -> Future:
    offsets = [
        TopicPartition(topic_name(topic), partition, committed_offset(group, partition))
        for topic in shape.topics_of(group)
        for partition in range(PARTITIONS_PER_TOPIC)
    ]
    name = group_name(group)
    return admin.alter_consumer_group_offsets([ConsumerGroupTopicPartitions(name, offsets)], request_timeout=60)[name]


def _commit_error(outcome: Future) -> object:
    return outcome.exception() or next((one.error for one in outcome.result().topic_partitions if one.error), None)


def _commit(admin: AdminClient, shape: Shape, groups: Sequence[int]) -> None:
    """Tries again, because the first commits come before the coordinators have loaded."""
    deadline = time.monotonic() + PATIENCE
    while True:
        outcomes = {group: _start_commit(admin, shape, group) for group in groups}
        groups = [group for group, outcome in outcomes.items() if _commit_error(outcome)]
        if not groups:
            return
        if time.monotonic() > deadline:
            raise Failure(f"{group_name(groups[0])} could not commit: {_commit_error(outcomes[groups[0]])}")
        time.sleep(0.5)


def fill(server: str, shape: Shape) -> None:
    admin = AdminClient({"bootstrap.servers": server, "log_level": 2, "socket.timeout.ms": 1000 * PATIENCE})
    _await_brokers(admin)
    step(f"Creating {shape.topics:,} topics")
    for topics in _batches(shape.topics):
        _create(admin, topics)
        _await_logs(server, topics)
    step(f"Producing {shape.partitions * RECORDS_PER_PARTITION:,} records")
    made_at_ms = time.time_ns() // 1_000_000
    for topics in _batches(shape.topics):
        _produce(server, topics, made_at_ms)
    step(f"Committing for {shape.groups:,} groups")
    for groups in _batches(shape.groups):
        _commit(admin, shape, groups)
