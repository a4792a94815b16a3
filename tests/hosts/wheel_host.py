"""Treats the plugin in ways that Python applications do. Arguments: SCENARIO PLUGIN BROKERS TOPIC GROUP PROTOCOL"""

import multiprocessing
import signal
import sys

from confluent_kafka import Consumer, Producer

scenario, plugin, brokers, topic, group, protocol = sys.argv[1:]
common = {"bootstrap.servers": brokers, "plugin.library.paths": plugin}


def send(producer, count):
    for _ in range(count):
        producer.produce(topic, "record", on_delivery=lambda *_: None)


def work():
    producer = Producer(common | {"client.id": "child"})
    send(producer, 100)
    producer.flush()
    consumer = Consumer(common | {"group.id": group, "group.protocol": protocol, "auto.offset.reset": "earliest"})
    consumer.subscribe([topic])
    for _ in range(50):
        assert not consumer.poll().error()
    consumer.close()


def fork():
    producer = Producer(common | {"client.id": "parent"})
    send(producer, 10)
    producer.flush()
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()
    send(producer, 1)
    producer.flush()
    sys.exit(child.exitcode)


def never_poll():
    producer = Producer(common)
    send(producer, 40)
    signal.pause()


{"fork": fork, "never-poll": never_poll}[scenario]()
