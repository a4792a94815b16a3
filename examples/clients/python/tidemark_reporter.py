"""Reports a Kafka client's counts to Tidemark, for clients that have no hook. Copy it into your application."""

import json
import logging
import os
import threading
import time
import uuid
from collections import Counter
from http.client import HTTPException
from typing import Self
from urllib.request import Request, urlopen

INTERVAL_SECONDS = 5
log = logging.getLogger("tidemark")


class Reporter:
    """One client's counts, posted from a thread while its `with` block lasts. With a group, it is a consumer's."""

    def __init__(self, application: str, client_id: str, group: str | None = None) -> None:
        self._application = application
        self._kinds = ("consumed",) if group else ("sent", "failed")
        self._identity = {
            "instance": str(uuid.uuid4()),
            "type": "consumer" if group else "producer",
            "client_id": client_id,
            "group": group,
        }
        self._created = time.monotonic()
        self._lock = threading.Lock()
        self._topics: dict[str, dict[str, int]] = {}
        self._errors: Counter[str] = Counter()
        self._failing = False
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tidemark", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join(timeout=1)

    def produced(self, topic: str, error: BaseException | None = None) -> None:
        """Counts a record's final result."""
        with self._lock:
            self._counts_of(topic)["sent" if error is None else "failed"] += 1
            if error is not None:
                self._errors[type(error).__name__] += 1

    def consumed(self, topic: str) -> None:
        with self._lock:
            self._counts_of(topic)["consumed"] += 1

    def _counts_of(self, topic: str) -> dict[str, int]:
        return self._topics.setdefault(topic, dict.fromkeys(self._kinds, 0))

    def _run(self) -> None:
        while not self._closed.wait(INTERVAL_SECONDS):
            self._post(self._report(closed=False))
        self._post(self._report(closed=True))

    def _report(self, closed: bool) -> bytes:
        with self._lock:
            client = self._identity | {
                "age_ms": int(1000 * (time.monotonic() - self._created)),
                "closed": closed,
                "topics": [{"name": name, **counts} for name, counts in self._topics.items()],
                "errors": [{"name": name, "count": count} for name, count in self._errors.items()],
            }
        return json.dumps({"version": 1, "application": self._application, "clients": [client]}).encode()

    def _post(self, report: bytes) -> None:
        url = os.environ.get("TIDEMARK_URL", "http://127.0.0.1:9309").rstrip("/") + "/v1/reports"
        token = os.environ.get("TIDEMARK_TOKEN", "").strip()
        try:
            urlopen(Request(url, report, {"Authorization": f"Bearer {token}"} if token else {}), timeout=3).close()
            self._failing = False
        except (OSError, HTTPException) as error:
            # Counts run from the start, so the next report makes up for this one.
            if not self._failing:
                log.warning("cannot report to Tidemark, and will keep trying: %s", error)
            self._failing = True
