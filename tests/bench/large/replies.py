"""The replies of a broker that holds the fixture. Each function reads a request's body and returns the reply's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from processes import LOOPBACK
from shape import (
    BROKERS,
    PARTITIONS_PER_TOPIC,
    RECORD_SPACING_MS,
    RECORDS_PER_PARTITION,
    Shape,
    committed_offset,
    group_name,
    number_in,
    record_timestamp,
    topic_name,
)
from wire import Reader, Writer, pack

API_VERSIONS = 18
UNKNOWN_TOPIC = 3
NO_THROTTLE = pack("i", 0)
NO_ERROR = pack("h", 0)
NO_OPERATIONS = pack("i", -(2**31))
PARTITIONS = range(PARTITIONS_PER_TOPIC)
SETTINGS = {
    "retention.ms": "604800000",
    "retention.bytes": "-1",
    "min.insync.replicas": "1",
    "cleanup.policy": "delete",
    "remote.storage.enable": "false",
    "local.retention.ms": "-2",
    "local.retention.bytes": "-2",
}


@dataclass(frozen=True)
class Call:
    shape: Shape
    ports: list[int]
    made_at_ms: int
    broker: int
    version: int
    request: Reader
    out: Writer

    def address_of(self, broker: int) -> bytes:
        return pack("i", broker) + self.out.string(LOOPBACK) + pack("i", self.ports[broker - 1])


def _leader(topic: int, partition: int) -> int:
    return 1 + (topic + partition) % BROKERS


def _coordinator(group: int) -> int:
    return 1 + group % BROKERS


def api_versions(call: Call) -> bytes:
    ranges = call.out.structs(pack("hhh", key, api.oldest, api.newest) for key, api in APIS.items())
    return NO_ERROR + ranges + NO_THROTTLE


def metadata(call: Call) -> bytes:
    request, out, version = call.request, call.out, call.version
    known = {topic_name(topic): topic for topic in range(call.shape.topics)}

    def read_name() -> str:
        request.raw(16 if version >= 10 else 0)
        name = request.string()
        request.end()
        return name

    def partition(topic: int, number: int) -> bytes:
        leader = pack("i", _leader(topic, number))
        epoch, offline = pack("i", 0) * (version >= 7), out.array([]) * (version >= 5)
        return NO_ERROR + pack("i", number) + leader + epoch + out.array([leader]) * 2 + offline

    def topic(name: str) -> bytes:
        exists = name in known
        return (
            pack("h", 0 if exists else UNKNOWN_TOPIC)
            + out.string(name)
            + (known.get(name, -1) + 1).to_bytes(16) * (version >= 10)
            + pack("?", False)
            + out.structs(partition(known[name], number) for number in PARTITIONS if exists)
            + NO_OPERATIONS * (version >= 8)
        )

    names = request.nullable_array(read_name)
    return (
        NO_THROTTLE
        + out.structs(call.address_of(broker) + out.null_string for broker in range(1, BROKERS + 1))
        + out.string("replaying-broker")
        + pack("i", 1)
        + out.structs(map(topic, known if names is None else names))
        + NO_OPERATIONS * (version >= 8)
    )


def list_groups(call: Call) -> bytes:
    live = set(call.shape.live_groups())
    groups = (
        b"".join(
            map(call.out.string, (group_name(group), "consumer", "Stable" if group in live else "Empty", "classic"))
        )
        for group in range(call.shape.groups)
        if _coordinator(group) == call.broker
    )
    return NO_THROTTLE + NO_ERROR + call.out.structs(groups)


def find_coordinator(call: Call) -> bytes:
    call.request.integer(1)  # the keys' type
    return NO_THROTTLE + call.out.structs(
        call.out.string(name) + call.address_of(_coordinator(number_in(name))) + NO_ERROR + call.out.null_string
        for name in call.request.array(call.request.string)
    )


def describe_groups(call: Call) -> bytes:
    out, old = call.out, Writer(is_flexible=False)
    live = set(call.shape.live_groups())

    def member(group: int) -> bytes:
        topics = [old.string(topic_name(topic)) for topic in call.shape.topics_of(group)]
        numbers = old.array(pack("i", number) for number in PARTITIONS)
        subscription = pack("h", 0) + old.array(topics) + old.blob(b"")
        assignment = pack("h", 0) + old.array(topic + numbers for topic in topics) + old.blob(b"")
        identity = out.string(f"member-{group}") + out.null_string + out.string("client") + out.string(f"/{LOOPBACK}")
        return identity + out.blob(subscription) + out.blob(assignment)

    def description(name: str) -> bytes:
        members = [member(number_in(name))] if number_in(name) in live else []
        head = b"".join(map(out.string, (name, "Stable" if members else "Empty", "consumer", "range")))
        return NO_ERROR + head + out.structs(members) + NO_OPERATIONS

    return NO_THROTTLE + out.structs(map(description, call.request.array(call.request.string)))


def offset_fetch(call: Call) -> bytes:
    request, out = call.request, call.out
    no_metadata = out.string("") + NO_ERROR

    def commits() -> bytes:
        name = request.string()
        if request.nullable_array(request.string) is not None:
            raise NotImplementedError("OffsetFetch for chosen topics")
        request.end()
        group = number_in(name)
        offsets = out.structs(pack("iqi", one, committed_offset(group, one), -1) + no_metadata for one in PARTITIONS)
        topics = out.structs(out.string(topic_name(topic)) + offsets for topic in call.shape.topics_of(group))
        return out.string(name) + topics + NO_ERROR

    return NO_THROTTLE + out.structs(request.array(commits))


def _look_up(timestamp: int, made_at_ms: int) -> tuple[int, int]:
    """The timestamp and offset that answer a query."""
    latest, earliest, max_timestamp, earliest_local = -1, -2, -3, -4
    if timestamp in (latest, earliest, earliest_local):
        return -1, RECORDS_PER_PARTITION if timestamp == latest else 0
    if timestamp == max_timestamp:
        offset = RECORDS_PER_PARTITION - 1
    else:
        offset = max(0, -((record_timestamp(0, made_at_ms) - timestamp) // RECORD_SPACING_MS))
    return (record_timestamp(offset, made_at_ms), offset) if offset < RECORDS_PER_PARTITION else (-1, -1)


def list_offsets(call: Call) -> bytes:
    request, out = call.request, call.out

    def partition() -> bytes:
        number, _, timestamp = request.integer(4), request.integer(4), request.integer(8)
        request.end()
        return pack("ihqqi", number, 0, *_look_up(timestamp, call.made_at_ms), 0)

    def topic() -> bytes:
        answer = out.string(request.string()) + out.structs(request.array(partition))
        request.end()
        return answer

    request.raw(5)  # the replica and the isolation level
    return NO_THROTTLE + out.structs(request.array(topic))


def describe_log_dirs(call: Call) -> bytes:
    """Of every partition, which is what Tidemark asks for."""
    out = call.out
    topics = out.structs(
        out.string(topic_name(topic))
        + out.structs(pack("iqq?", one, 2300, 0, False) for one in PARTITIONS if _leader(topic, one) == call.broker)
        for topic in range(call.shape.topics)
    )
    return NO_THROTTLE + NO_ERROR + out.structs([NO_ERROR + out.string("/data") + topics])


def describe_configs(call: Call) -> bytes:
    request, out = call.request, call.out
    default_source = 5
    entries = {
        key: out.string(key) + out.string(value) + pack("?b?", False, default_source, False) + out.array([])
        for key, value in SETTINGS.items()
    }

    def resource() -> bytes:
        kind, name, keys = request.raw(1), request.string(), request.array(request.string)
        request.end()
        settings = out.structs(entries[key] for key in keys or entries if key in entries)
        return NO_ERROR + out.null_string + kind + out.string(name) + settings

    return NO_THROTTLE + out.structs(request.array(resource))


class Api(NamedTuple):
    answer: Callable[[Call], bytes]
    oldest: int
    newest: int
    flexible_from: int


APIS = {
    2: Api(list_offsets, 6, 8, 6),
    3: Api(metadata, 4, 10, 9),
    9: Api(offset_fetch, 8, 8, 6),
    10: Api(find_coordinator, 4, 4, 3),
    15: Api(describe_groups, 5, 5, 5),
    16: Api(list_groups, 5, 5, 3),
    API_VERSIONS: Api(api_versions, 1, 3, 3),
    32: Api(describe_configs, 1, 2, 4),
    35: Api(describe_log_dirs, 3, 3, 2),
}
