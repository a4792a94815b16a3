"""A member in each live group and a producer on their topics, in a process of their own."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from confluent_kafka import Consumer, KafkaException, Producer
from fixture import RECORD
from processes import Process
from shape import PARTITIONS_PER_TOPIC, Shape, group_name, topic_name

FLOWING = "every member is reading"
TURNS_PER_SECOND = 5


def _join(server: str, shape: Shape, group: int) -> Consumer:
    member = Consumer(
        {
            "bootstrap.servers": server,
            "group.id": group_name(group),
            # The members are killed, and a later run on a kept fixture should not wait long for their places.
            "session.timeout.ms": 10_000,
            # A fetch a second from each broker leaves the cores to the contenders.
            "fetch.min.bytes": 1_000_000,
            "fetch.wait.max.ms": 1000,
        }
    )
    member.subscribe([topic_name(topic) for topic in shape.topics_of(group)])
    return member


def _run(server: str, shape: Shape) -> None:
    """Each busy partition gets a record a second, and the members commit every five."""
    members = [_join(server, shape, group) for group in shape.live_groups()]
    producer = Producer({"bootstrap.servers": server, "acks": 1})
    partitions = [(topic_name(topic), one) for topic in shape.busy_topics() for one in range(PARTITIONS_PER_TOPIC)]
    waiting = set(members)
    while True:
        for turn in range(TURNS_PER_SECOND):
            for topic, partition in partitions[turn::TURNS_PER_SECOND]:
                producer.produce(topic, RECORD, partition=partition)
            producer.poll(0)
            for member in members:
                for record in member.consume(10_000, 0):
                    if record.error():
                        raise KafkaException(record.error())
                    if member in waiting:
                        waiting.remove(member)
                        if not waiting:
                            print(FLOWING, flush=True)
            time.sleep(1 / TURNS_PER_SECOND - time.monotonic() % (1 / TURNS_PER_SECOND))


@contextmanager
def traffic(server: str, shape: Shape) -> Iterator[None]:
    with Process([sys.executable, __file__, server, str(shape.scale)]) as process:
        process.wait_for("the members", lambda: FLOWING in process.output())
        yield
        process.require_running()


if __name__ == "__main__":
    _run(sys.argv[1], Shape(float(sys.argv[2])))
