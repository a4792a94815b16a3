"""As much of Kafka's encoding as the replaying broker needs. Flexible versions have varint lengths and tags."""

import struct
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def pack(layout: str, *values: int) -> bytes:
    return struct.pack(">" + layout, *values)


class Reader:
    def __init__(self, data: bytes, is_flexible: bool) -> None:
        self._data = data
        self._at = 0
        self.is_flexible = is_flexible

    def raw(self, size: int) -> bytes:
        self._at += size
        return self._data[self._at - size : self._at]

    def integer(self, size: int) -> int:
        return int.from_bytes(self.raw(size), signed=True)

    def _varint(self) -> int:
        value = shift = 0
        while (byte := self.raw(1)[0]) & 0x80:
            value |= (byte & 0x7F) << shift
            shift += 7
        return value | byte << shift

    def _length(self, size: int) -> int:
        return self._varint() - 1 if self.is_flexible else self.integer(size)

    def string(self) -> str:
        return self.raw(max(0, self._length(2))).decode()

    def nullable_array(self, read: Callable[[], T]) -> list[T] | None:
        count = self._length(4)
        return None if count < 0 else [read() for _ in range(count)]

    def array(self, read: Callable[[], T]) -> list[T]:
        return self.nullable_array(read) or []

    def end(self) -> None:
        for _ in range(self._varint() if self.is_flexible else 0):
            self._varint()
            self.raw(self._varint())


class Writer:
    def __init__(self, is_flexible: bool) -> None:
        self._is_flexible = is_flexible
        self.end = b"\0" if is_flexible else b""
        self.null_string = self._length("h", -1)

    def _length(self, layout: str, length: int) -> bytes:
        if not self._is_flexible:
            return pack(layout, length)
        rest, varint = length + 1, bytearray()
        while rest > 0x7F:
            varint.append(rest & 0x7F | 0x80)
            rest >>= 7
        return bytes([*varint, rest])

    def string(self, text: str) -> bytes:
        return self._length("h", len(text.encode())) + text.encode()

    def blob(self, data: bytes) -> bytes:
        return self._length("i", len(data)) + data

    def array(self, items: Iterable[bytes]) -> bytes:
        listed = list(items)
        return self._length("i", len(listed)) + b"".join(listed)

    def structs(self, items: Iterable[bytes]) -> bytes:
        return self.array(item + self.end for item in items)
