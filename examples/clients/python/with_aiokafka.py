"""Sends each line of its input with aiokafka, and reads back what was delivered.

Arguments: BROKERS TOPIC GROUP
"""

import asyncio
import sys

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.errors import KafkaError
from tidemark_reporter import Reporter

brokers, topic, group = sys.argv[1:]


async def send(producer: AIOKafkaProducer, reporter: Reporter, value: bytes) -> None:
    try:
        await producer.send_and_wait(topic, value)
    except KafkaError as error:
        reporter.produced(topic, error)
        raise
    reporter.produced(topic)


async def main(lines: list[bytes]) -> None:
    delivered = 0
    with Reporter("shop", "checkout") as reporter:
        async with AIOKafkaProducer(bootstrap_servers=brokers, client_id="checkout") as producer:
            for line in lines:
                try:
                    await send(producer, reporter, line)
                    delivered += 1
                except KafkaError as error:
                    print(f"not delivered: {type(error).__name__}", file=sys.stderr)

    with Reporter("shop", "invoices", group) as reporter:
        async with AIOKafkaConsumer(
            topic, bootstrap_servers=brokers, client_id="invoices", group_id=group, auto_offset_reset="earliest"
        ) as consumer:
            for _ in range(delivered):
                record = await consumer.getone()
                reporter.consumed(record.topic)


asyncio.run(main(sys.stdin.buffer.readlines()))
