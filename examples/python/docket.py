"""A Docket client on plain HTTP. Serving never waits for the network: only `refresh` and `flush` use it."""

import json
import logging
import threading
import time
import uuid
from collections import Counter, defaultdict
from datetime import datetime, timezone
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from buckets import assign, sample

MAX_STALE_SECONDS = 300
MAX_WAITING = 10_000
BATCH_SIZE = 100

log = logging.getLogger("docket")


def _now():
    return datetime.now(timezone.utc).isoformat(timespec="milliseconds")


def _pick(fields, names):
    return {name: value for name, value in fields.items() if name in names}


class Docket:
    def __init__(self, url, key):
        self.dropped = 0
        self._url, self._key = url.rstrip("/"), key
        self._configuration, self._tag, self._heard_at = {}, "", float("-inf")
        self._shadows, self._stopped = {}, set()
        self._lock, self._flushing = threading.Lock(), threading.Lock()
        # Rows by (route, experiment, version), and a shadow's steps by (experiment, version).
        self._rows, self._steps = defaultdict(list), defaultdict(Counter)
        self._unsent, self._waiting = [], 0

    def start(self):
        """Follows the configuration and sends what is recorded, in the background."""

        def repeat(work):
            while True:
                work()
                time.sleep(1)

        for work in (lambda: self.refresh(wait=30), self.flush):
            threading.Thread(target=repeat, args=[work], daemon=True).start()

    def expose(self, key, unit, attributes=None):
        """The unit's variant, with its exposure recorded. None means production."""
        experiment = self._running("experiments", key)
        variant = experiment and assign(experiment, str(unit), attributes or {})
        if variant:
            event = {"type": "exposure", "experiment": key, "version": experiment["version"], "time": _now()}
            self._add(("events",), {**event, "unit": str(unit), "variant": variant["key"], "attributes": attributes})
        return variant

    def record_outcome(self, unit_type, unit, name, value=1):
        event = {"type": "outcome", "id": str(uuid.uuid4()), "time": _now()}
        self._add(("events",), {**event, "unitType": unit_type, "unit": str(unit), "name": name, "value": value})

    def fork(self, key, evaluation_id, unit, flow, request, production, stratum=None, attributes=None):
        """Records production's half of a sampled request, and returns a job for the candidate. Otherwise None."""
        shadow = self._running("shadows", key)
        if not shadow or (key, shadow["version"]) in self._stopped:
            return None
        self._shadows[key] = place = (key, shadow["version"])
        step, probability = sample(shadow, evaluation_id, flow, stratum, attributes or {})
        with self._lock:
            self._steps[place][step] += 1
        if step != "forked":
            return None

        shared = {"id": evaluation_id, "unit": str(unit), "input": _pick(request, shadow["fields"]), "flow": flow}
        half = {**shared, "inclusionProbability": probability, "production": production}
        half["attributes"] = _pick(attributes or {}, shadow["attributes"])
        if not self._add(("pairs", *place), {**half, "stratum": stratum} if stratum else half):
            return None
        return {**shared, "experiment": key, "version": shadow["version"], "config": shadow["config"]}

    def run(self, job, candidate):
        """Runs a job and records the candidate's half. Call it off the serving path, with no real tool in reach."""
        place = (job["experiment"], job["version"])
        shadow = self._running("shadows", job["experiment"])
        if not shadow or shadow["version"] != job["version"] or place in self._stopped:
            return
        started = time.monotonic()
        try:
            run = {"output": candidate(job["input"], job["config"])}
        except Exception as error:
            run = {"status": "error", "error": repr(error)[:1000]}
        latency_ms = (time.monotonic() - started) * 1000
        if latency_ms > shadow["quota"]["timeoutMs"]:
            run = {"status": "timeout"}
        shared = {field: job[field] for field in ("id", "unit", "flow")}
        self._add(("pairs", *place), {**shared, "candidate": {**run, "latencyMs": latency_ms}})

    def stop(self, key, condition, detail=None):
        """Reports a stop condition. The shadow ends here at once, and everywhere else after the next flush."""
        shadow = self._running("shadows", key)
        place = (key, shadow["version"]) if shadow else self._shadows.get(key)
        if not place:
            return log.warning("No version of %s has run in this process, so its stop was not reported.", key)
        self._stopped.add(place)
        report = {"experiment": key, "version": place[1], "condition": condition}
        with self._lock:
            self._unsent.insert(0, ("stops", {**report, "detail": detail} if detail else report, 0))

    def refresh(self, wait=0):
        """Whether Docket answered. With `wait`, it holds the request for that many seconds or until a change."""
        try:
            with self._call(f"assignment?wait={wait}", headers={"If-None-Match": self._tag}, timeout=wait + 10) as answer:
                self._configuration, self._tag = json.load(answer), answer.headers["ETag"]
        except (OSError, HTTPException, ValueError) as error:
            if getattr(error, "code", None) != 304:
                log.warning("The configuration was not refreshed: %s", error)
                return False
        self._heard_at = time.monotonic()
        return True

    def flush(self):
        """Whether Docket answered for everything so far. The rest is kept: sending a batch again is safe."""
        with self._flushing:
            self._make_batches()
            while self._unsent:
                route, body, size = batch = self._unsent[0]
                if not self._post(route, body):
                    return False
                with self._lock:
                    self._unsent.remove(batch)
                    self._waiting -= size
            return True

    def _running(self, kind, key):
        if time.monotonic() - self._heard_at > MAX_STALE_SECONDS:
            return None
        return next((version for version in self._configuration.get(kind, []) if version["key"] == key), None)

    def _add(self, address, row):
        try:
            # A copy, which the application can no longer change, and which is sure to be JSON.
            row = json.loads(json.dumps(row, allow_nan=False))
        except (TypeError, ValueError) as error:
            log.warning("A row was dropped: %s", error)
            row = None
        with self._lock:
            if row is None or self._waiting >= MAX_WAITING:
                self.dropped += 1
                return False
            self._waiting += 1
            self._rows[address].append(row)
            return True

    def _make_batches(self):
        with self._lock:
            for (route, *place), rows in self._rows.items():
                for start in range(0, len(rows), BATCH_SIZE):
                    batch = rows[start : start + BATCH_SIZE]
                    self._unsent.append((route, {**dict(zip(("experiment", "version"), place)), route: batch}, len(batch)))
            for (key, version), steps in self._steps.items():
                counts = {"id": str(uuid.uuid4()), **steps}
                self._unsent.append(("pairs", {"experiment": key, "version": version, "pairs": [], "counts": counts}, 0))
            self._rows.clear()
            self._steps.clear()

    def _post(self, route, body):
        """Whether the batch is done with, because it is stored or never will be."""
        try:
            with self._call(route, json.dumps(body).encode(), {"Content-Type": "application/json"}) as answer:
                for rejection in json.load(answer).get("rejected", []):
                    log.warning("Docket rejected a row: %s", rejection["reason"])
            return True
        except (OSError, HTTPException, ValueError) as error:
            log.warning("A batch was not sent to /%s: %s", route, error)
            return isinstance(error, HTTPError) and error.code < 500 and error.code != 429

    def _call(self, path, data=None, headers=None, timeout=10):
        headers = {"Authorization": f"Bearer {self._key}", **(headers or {})}
        return urlopen(Request(f"{self._url}/api/v1/{path}", data, headers), timeout=timeout)
