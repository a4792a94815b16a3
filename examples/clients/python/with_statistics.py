"""Reads a topic with confluent-kafka until it is stopped, and posts librdkafka's statistics. It needs no plugin.

Arguments: EXPORTER_URL BROKERS TOPIC GROUP
"""

import logging
import sys
from urllib.parse import urlencode
from urllib.request import urlopen

from confluent_kafka import Consumer

exporter, brokers, topic, group = sys.argv[1:]


def post_statistics(document: str) -> None:
    query = urlencode({"application": "shop", "group": group})
    try:
        urlopen(f"{exporter}/v1/librdkafka-stats?{query}", document.encode(), timeout=1).close()
    except OSError as error:
        logging.getLogger("tidemark").warning("cannot post statistics: %s", error)


statistics = {"statistics.interval.ms": 5000, "stats_cb": post_statistics}
consumer = Consumer({"bootstrap.servers": brokers, "group.id": group, "auto.offset.reset": "earliest", **statistics})

consumer.subscribe([topic])
while True:
    consumer.poll(1)
