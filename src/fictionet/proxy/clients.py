"""Who is asking: each client's condition, and the counters behind `after` and `times`."""

import asyncio
import secrets
from collections import Counter
from contextlib import suppress

from fictionet.world.model import Fault
from fictionet.world.view import View


class Client:
    """A trial, a `CONDITION:LABEL` pair, or all other clients together."""

    def __init__(self, view: View, name: str, label: str | None, attempt: str | None) -> None:
        self.condition = view.condition
        self.claim = view.claim
        self.world_hash = view.world.hash
        self.name = name
        self.label = label
        self.attempt = attempt
        self._view = view
        self._before = view.before() if view.condition.after else view
        self._exposed = 0
        self._faults: Counter[str] = Counter()
        self._dismissed = asyncio.Event()

    @property
    def view(self) -> View:
        """What this client is to be shown now."""
        return self._view if self._exposed >= self.condition.after else self._before

    def count_exposure(self) -> None:
        self._exposed += 1

    def take_fault(self, url: str) -> Fault | None:
        """The fault that this request meets, if any; it counts towards `times`."""
        found = self.view.fault(url) if self.condition.faults else None
        if found is None:
            return None
        pattern, fault = found
        self._faults[pattern] += 1
        return fault if fault.times is None or self._faults[pattern] <= fault.times else None

    async def wait(self, seconds: float) -> None:
        """Sleep, unless the client's port closes first."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._dismissed.wait(), seconds)

    def dismiss(self) -> None:
        self._dismissed.set()


class Entrance:
    """The clients of one listening port.

    On a `shared` one, a client may name its own condition. On a trial's it may not, or an agent could.
    """

    def __init__(
        self, view: View, *, shared: bool, label: str | None = None, attempt: str | None = None
    ) -> None:
        self.shared = shared
        self.default = Client(view, secrets.token_hex(6), label, attempt)
        self._world = view.world
        self._named: dict[tuple[str, str], Client] = {}

    def show(self, view: View) -> None:
        """Change what the clients that name no condition see. Their counting starts afresh."""
        if view.claim != self.default.claim:
            self._named.clear()
        self.default = Client(view, secrets.token_hex(6), self.default.label, self.default.attempt)

    def named(self, condition: str, label: str) -> Client:
        """The client with this proxy user name and password. An unknown condition is a FictionetError."""
        if (condition, label) not in self._named:
            view = self._world.view(condition, self.default.claim)
            name = f"{self.default.name}/{len(self._named) + 1}"
            self._named[condition, label] = Client(view, name, label or None, self.default.attempt)
        return self._named[condition, label]

    def dismiss(self) -> None:
        for client in (self.default, *self._named.values()):
            client.dismiss()
