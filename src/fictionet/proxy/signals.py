"""Stopping on a signal, even under load."""

import asyncio
import signal
from collections.abc import Callable


def on_signal(number: int, action: Callable[[], None]) -> None:
    """Call `action` in the event loop, at least once, when the signal comes.

    asyncio hears of a signal through a small pipe, and loses it if hundreds of other wake-ups have filled
    that. Python's own handler always runs, but may not wake the loop. So this uses both.
    """
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(number, action)
    signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(action))
    pipe = signal.set_wakeup_fd(-1)
    signal.set_wakeup_fd(pipe, warn_on_full_buffer=False)
