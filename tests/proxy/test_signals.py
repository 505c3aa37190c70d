"""A busy proxy still stops when told to."""

import subprocess
import sys

BUSY = """
import asyncio, os, signal
from fictionet.proxy.signals import on_signal

async def main():
    stop = asyncio.Event()
    on_signal(signal.SIGTERM, stop.set)
    for _ in range(100_000):  # fills the loop's wake-up pipe
        asyncio.get_running_loop().call_soon_threadsafe(int)
    os.kill(os.getpid(), signal.SIGTERM)
    await stop.wait()

asyncio.run(main())
"""


def test_a_signal_is_not_lost_in_a_burst_of_wake_ups():
    done = subprocess.run([sys.executable, "-c", BUSY], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
