"""Stands before each broker's second listener, to count requests and to make the brokers distant."""

import asyncio
import threading
from contextlib import suppress
from functools import partial
from typing import Self

from brokers import Brokers
from processes import LOOPBACK, address


class Proxy:
    def __init__(self, brokers: Brokers, round_trip: float = 0) -> None:
        self.server = address(brokers.proxy_ports[0])
        self.requests = 0
        self._brokers = brokers
        self._delay = round_trip / 2
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._listeners: list[asyncio.Server] = []
        self._writers: list[asyncio.StreamWriter] = []

    def __enter__(self) -> Self:
        for port, target in zip(self._brokers.proxy_ports, self._brokers.detour_ports, strict=True):
            listening = asyncio.start_server(partial(self._connect, target), LOOPBACK, port, limit=1 << 24)
            self._listeners.append(self._loop.run_until_complete(listening))
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self) -> None:
        for closable in self._listeners + self._writers:
            closable.close()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    async def _connect(self, target: int, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        from_broker, to_broker = await asyncio.open_connection(LOOPBACK, target, limit=1 << 24)
        self._writers += [to_client, to_broker]
        await asyncio.gather(
            self._carry(from_client, to_broker, are_requests=True),
            self._carry(from_broker, to_client, are_requests=False),
        )

    async def _carry(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, are_requests: bool) -> None:
        """Frames travel side by side, as on a long wire: the delays of pipelined requests do not add up."""

        def deliver(frame: bytes) -> None:
            if not sink.is_closing():
                sink.write(frame)

        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                size = await source.readexactly(4)
                frame = size + await source.readexactly(int.from_bytes(size))
                self.requests += are_requests
                if self._delay:
                    self._loop.call_later(self._delay, deliver, frame)
                else:
                    deliver(frame)
        await asyncio.sleep(self._delay)
        sink.close()
