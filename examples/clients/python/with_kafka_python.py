"""Sends each line of its input with kafka-python, and reads back what was delivered.

Arguments: BROKERS TOPIC GROUP
"""

import sys
from itertools import islice

from kafka import KafkaConsumer, KafkaProducer
from kafka.errors import KafkaError
from kafka.producer.future import FutureRecordMetadata
from tidemark_reporter import Reporter

brokers, topic, group = sys.argv[1:]


def send(producer: KafkaProducer, reporter: Reporter, value: bytes) -> FutureRecordMetadata:
    try:
        result = producer.send(topic, value)
    except KafkaError as error:
        reporter.produced(topic, error)
        raise
    result.add_callback(lambda _: reporter.produced(topic))
    result.add_errback(lambda error: reporter.produced(topic, error))
    return result


with Reporter("shop", "checkout") as reporter:
    producer = KafkaProducer(bootstrap_servers=brokers, client_id="checkout")
    delivered = 0
    for line in sys.stdin.buffer:
        try:
            send(producer, reporter, line).get()
            delivered += 1
        except KafkaError as error:
            print(f"not delivered: {type(error).__name__}", file=sys.stderr)
    producer.close()

with Reporter("shop", "invoices", group) as reporter:
    consumer = KafkaConsumer(
        topic, bootstrap_servers=brokers, client_id="invoices", group_id=group, auto_offset_reset="earliest"
    )
    for record in islice(consumer, delivered):
        reporter.consumed(record.topic)
    consumer.close()
