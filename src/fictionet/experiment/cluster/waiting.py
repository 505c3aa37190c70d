"""Waiting for a worker. Ray tells of one that dies, but may not of one that never starts or that freezes."""

import math
import threading
import time
from typing import Any

import ray

PING_EVERY = 2.0
PATIENCE = 60.0  # seconds, as long as Ray gives a new process to register


class Silence(Exception):
    """A worker should have answered by now."""


def result_of(call: Any, worker: Any, stop: threading.Event, due: float = math.inf) -> Any:
    """What a call to the worker returns, which should be within `due` seconds. None if `stop` is set."""
    began = asked = time.monotonic()
    ping = None
    while not stop.is_set():
        now = time.monotonic()  # Read first, so that a runner that was suspended looks before it judges.
        if ray.wait([call], timeout=0.2)[0]:
            return ray.get(call)
        if now - began > due + PATIENCE:
            raise Silence(f"a trial was {PATIENCE:g} s past its time-out")
        if ping is None:
            if now - asked > PING_EVERY:
                ping, asked = worker.ping.remote(), time.monotonic()
        elif ray.wait([ping], timeout=0)[0]:
            ping = None
        elif now - asked > PATIENCE:
            raise Silence(f"it did not answer for {PATIENCE:g} s")
    return None
