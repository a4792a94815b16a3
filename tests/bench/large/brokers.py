"""Three Apache Kafka brokers on loopback, and the note by which a later run finds kept ones."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from processes import KAFKA_SCRIPT, ROOT, Failure, Process, address, cpu_seconds, free_port, is_listening
from shape import BROKERS


@dataclass(frozen=True)
class Brokers:
    scale: float
    pids: list[int]
    ports: list[int]
    # A second listener of each broker, and the port that it advertises, where the proxy stands.
    detour_ports: list[int]
    proxy_ports: list[int]

    @property
    def server(self) -> str:
        return address(self.ports[0])

    def cpu(self) -> float:
        return sum(map(cpu_seconds, self.pids))


def _properties(brokers: Brokers, index: int, controller: str) -> str:
    direct = f"PLAINTEXT://{address(brokers.ports[index])}"
    is_controller = index == 0
    return f"""node.id={index + 1}
process.roles={"broker,controller" if is_controller else "broker"}
controller.quorum.voters=1@{controller}
listeners={direct},DETOUR://{address(brokers.detour_ports[index])}{f",CONTROLLER://{controller}" * is_controller}
advertised.listeners={direct},DETOUR://{address(brokers.proxy_ports[index])}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,DETOUR:PLAINTEXT,CONTROLLER:PLAINTEXT
# A broker that is busy creating logs stays a member.
broker.session.timeout.ms=120000
# A kept fixture keeps its records and commits.
log.retention.hours=8760
offsets.retention.minutes=525600
"""


@contextmanager
def start_brokers(scale: float) -> Iterator[Brokers]:
    brokers = Brokers(scale, [], *([free_port() for _ in range(BROKERS)] for _ in range(3)))
    controller = address(free_port())
    # This variable wins over the script's own heap size, which is meant for a few partitions.
    env = os.environ | {"_JAVA_OPTIONS": "-Xmx1g"}
    with ExitStack() as stack:
        top = stack.enter_context(tempfile.TemporaryDirectory(prefix="tidemark-bench-"))
        processes = []
        for index in range(BROKERS):
            directory = Path(top, str(index + 1))
            directory.mkdir()
            (directory / "broker.properties").write_text(_properties(brokers, index, controller))
            processes.append(stack.enter_context(Process([KAFKA_SCRIPT, "broker", str(directory)], env)))
        for process, port in zip(processes, brokers.ports, strict=True):
            process.wait_for("a broker", partial(is_listening, port), 300)
            brokers.pids.append(process.pid)
        yield brokers


def _note(server: str) -> Path:
    return ROOT / "build" / f"bench-fixture-{server.rpartition(':')[2]}.json"


@contextmanager
def offer(brokers: Brokers) -> Iterator[None]:
    _note(brokers.server).write_text(json.dumps(asdict(brokers)))
    try:
        yield
    finally:
        _note(brokers.server).unlink(missing_ok=True)


def find_brokers(server: str) -> Brokers:
    if _note(server).exists():
        brokers = Brokers(**json.loads(_note(server).read_text()))
        if brokers.server == server and is_listening(brokers.ports[0]):
            return brokers
    raise Failure(f"no fixture is kept at {server}; start one with --keep")
