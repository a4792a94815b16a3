"""Sends 1,000 records with confluent-kafka and reads them back.

Arguments: PLUGIN BROKERS TOPIC GROUP classic|consumer
"""

import sys

from confluent_kafka import Consumer, KafkaException, Producer

plugin, brokers, topic, group, protocol = sys.argv[1:]

common = {"bootstrap.servers": brokers, "plugin.library.paths": plugin}
producer = Producer(common)
consumer = Consumer(common | {"group.id": group, "group.protocol": protocol, "auto.offset.reset": "earliest"})

for number in range(1000):
    producer.produce(topic, str(number))
producer.flush()

consumer.subscribe([topic])
for _ in range(1000):
    if (message := consumer.poll()) and message.error():
        raise KafkaException(message.error())
consumer.close()
