"""Running one command under a keeper, and collecting the end of its output."""

import marshal
import os
import selectors
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from fictionet.agents.deadline import Deadline, OutOfTime
from fictionet.experiment.command.output import CAP, Tail
from fictionet.experiment.command.workplace import Workplace

KEEPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("keeper.py")))


@dataclass(frozen=True)
class Ended:
    stdout: str
    stderr: str
    timed_out: bool
    error: str | None  # why it counts as failed


def run_kept(
    argv: Sequence[str], env: Mapping[str, str], place: Workplace, stdin: str, deadline: Deadline
) -> Ended:
    """When this returns, the command and all that it started are gone."""
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryFile() as source:
        source.write(stdin.encode())
        source.seek(0)
        keeper = subprocess.Popen(
            [*KEEPER, str(theirs.fileno()), place.root],
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=place.folder,
            env=env,
            pass_fds=[theirs.fileno()],
            start_new_session=True,  # Neither Ctrl-C nor a kill of the runner's group may reach the keeper.
        )
        theirs.close()
        with keeper, ours:  # The socket closes first, which would stop a keeper that was still at work.
            order = marshal.dumps((list(argv), dict(env)))
            ours.sendall(len(order).to_bytes(4) + order)
            stdout, stderr, news, timed_out = _collect(keeper, ours, deadline)
    report = dict(line.split(" ", 1) for line in news.splitlines())
    if "pid" in report and "exit" not in report:  # Something killed the keeper.
        with suppress(OSError):
            os.killpg(int(report["pid"]), signal.SIGKILL)
    return Ended(stdout, stderr, timed_out, _fault(report))


@contextmanager
def folder_of_this_process() -> Iterator[Path]:
    """A temporary folder that goes even if this process is killed: a keeper with no command waits on it."""
    folder = tempfile.mkdtemp()
    ours, theirs = socket.socketpair()
    with theirs:
        keeper = subprocess.Popen(
            [*KEEPER, str(theirs.fileno()), folder], pass_fds=[theirs.fileno()], start_new_session=True
        )
    with keeper, ours:
        yield Path(folder).resolve()


def _collect(
    keeper: subprocess.Popen[bytes], channel: socket.socket, deadline: Deadline
) -> tuple[str, str, str, bool]:
    assert keeper.stdout and keeper.stderr
    tails = {stream.fileno(): Tail() for stream in (keeper.stdout, keeper.stderr, channel)}
    timed_out = False
    with selectors.DefaultSelector() as selector:
        for descriptor in tails:
            selector.register(descriptor, selectors.EVENT_READ)
        while channel.fileno() in selector.get_map():
            timed_out = timed_out or _stop_if_late(channel, deadline)
            for key, _ in selector.select(0.05):
                if data := _read(key.fd):
                    tails[key.fd].add(data)
                else:
                    selector.unregister(key.fd)
        # Wait for the keeper, not for the pipes' ends: a process beyond our reach may hold those open.
        for key, _ in selector.select(0):
            tails[key.fd].add(_read(key.fd))
    stdout, stderr, news = (tail.text() for tail in tails.values())
    return stdout, stderr, news, timed_out


def _read(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, 4 * CAP)  # as much as the largest pipe holds
    except ConnectionResetError:  # The keeper left our order to stop unread.
        return b""


def _stop_if_late(channel: socket.socket, deadline: Deadline) -> bool:
    try:
        deadline.check()
    except OutOfTime:
        with suppress(OSError):
            channel.send(b".")
        return True
    return False


def _fault(report: Mapping[str, str]) -> str | None:
    if "error" in report:
        return f"It could not be started: {report['error']}. If it is a script, check its #! line."
    code = int(report.get("exit", -signal.SIGKILL))
    if code < 0:
        return f"It was ended by signal {-code} ({signal.strsignal(-code)})."
    return f"It exited with status {code}." if code else None
