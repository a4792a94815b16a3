"""A scrape as Prometheus makes it, and what the page holds."""

import gzip
import http.client
import io
import re
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from processes import LOOPBACK, Failure


@dataclass(frozen=True)
class Page:
    seconds: float
    ended_at: float
    body: bytes
    is_gzipped: bool

    @cached_property
    def text(self) -> bytes:
        return gzip.decompress(self.body) if self.is_gzipped else self.body

    def values(self, family: str, label: str = "") -> dict[str, float]:
        """A small family's values, by one of its labels."""
        found = {}
        for labels, value in re.findall(rf"\n{family}(\{{.*\}})? (\S+)".encode(), self.text):
            found[dict(re.findall(r'(\w+)="([^"]*)"', labels.decode())).get(label, "")] = float(value)
        return found

    def count_series(self, expected: Mapping[str, int]) -> int:
        """Fails unless each family has as many series as expected, apart from those of Kafka's own topic."""
        total = 0
        families: Counter[bytes] = Counter()
        for line in io.BytesIO(self.text):
            if line.strip() and not line.startswith(b"#"):
                total += 1
                families[line.partition(b"{")[0]] += b'"__consumer_offsets"' not in line
        for family, count in expected.items():
            if families[family.encode()] != count:
                raise Failure(f"{family} has {families[family.encode()]:,} series, not {count:,}")
        return total


def get(port: int, path: str = "/metrics") -> Page:
    """The time runs to the last byte, and leaves out unpacking."""
    connection = http.client.HTTPConnection(LOOPBACK, port, timeout=600)
    try:
        start = time.monotonic()
        connection.request("GET", path, headers={"Accept-Encoding": "gzip", "Accept": "text/plain;version=0.0.4"})
        response = connection.getresponse()
        body = response.read()
        seconds = time.monotonic() - start
    except (OSError, http.client.HTTPException) as error:
        raise Failure(f"GET {path}: {error}") from error
    finally:
        connection.close()
    if response.status != 200:
        raise Failure(f"GET {path}: status {response.status}")
    return Page(seconds, time.time(), body, response.getheader("Content-Encoding") == "gzip")
