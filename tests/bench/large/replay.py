"""A replaying broker: three listeners, in a process of their own, that make each reply once and then repeat it."""

import asyncio
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial

from processes import LOOPBACK, Process, free_port, is_listening
from replies import API_VERSIONS, APIS, Call
from shape import BROKERS, Shape
from wire import Reader, Writer, pack


async def _serve(shape: Shape, delay: float, ports: list[int]) -> None:
    made_at_ms = time.time_ns() // 1_000_000

    @lru_cache(maxsize=4096)
    def reply(broker: int, key: int, version: int, body: bytes) -> bytes:
        api = APIS[key]
        request, out = Reader(body, version >= api.flexible_from), Writer(version >= api.flexible_from)
        request.end()
        # ApiVersions keeps the old header in every version.
        header_end = b"" if key == API_VERSIONS else out.end
        return header_end + api.answer(Call(shape, ports, made_at_ms, broker, version, request, out)) + out.end

    async def converse(broker: int, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        with closing(sink), suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                size = int.from_bytes(await source.readexactly(4))
                frame = Reader(await source.readexactly(size), is_flexible=False)
                key, version, correlation_id = frame.integer(2), frame.integer(2), frame.raw(4)
                frame.string()  # the client's id
                answer = reply(broker, key, version, frame.raw(size))
                await asyncio.sleep(delay)
                sink.write(pack("i", 4 + len(answer)) + correlation_id + answer)
                await sink.drain()

    for broker, port in enumerate(ports, 1):
        await asyncio.start_server(partial(converse, broker), LOOPBACK, port, limit=1 << 24)
    await asyncio.Event().wait()


@contextmanager
def replaying_broker(shape: Shape, delay: float = 0) -> Iterator[tuple[int, int]]:
    """Gives its process's id and its first port. Each reply is held back for `delay` seconds."""
    ports = [free_port() for _ in range(BROKERS)]
    with Process([sys.executable, __file__, str(shape.scale), str(delay), *map(str, ports)]) as process:
        process.wait_for("the replaying broker", lambda: is_listening(ports[-1]))
        try:
            yield process.pid, ports[0]
        finally:
            if process.output():
                raise process.failure("the replaying broker could not answer a request")


if __name__ == "__main__":
    asyncio.run(_serve(Shape(float(sys.argv[1])), float(sys.argv[2]), [int(port) for port in sys.argv[3:]]))
