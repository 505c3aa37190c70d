"""A trial's own folders, and the environment that points to them."""

import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

TELLTALES = ("FICTIONET_CACHE", "OLDPWD", "_")  # `_` is the shell's note of the program that it ran: ours
SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH")
HOME_FOLDERS = ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")


@dataclass(frozen=True)
class Workplace:
    root: Path

    @property
    def folder(self) -> Path:
        return self.root / "work"

    @property
    def answer_file(self) -> Path:
        return self.root / "answer.txt"

    def environment(self, origin: Path, *, fresh_home: bool, imports_from_origin: bool) -> dict[str, str]:
        """This process's environment, as it should be for a command typed in `origin` and started here."""
        env = {name: value for name, value in os.environ.items() if name not in TELLTALES}
        if imports_from_origin:
            env["PYTHONPATH"] = os.pathsep.join(filter(None, [".", env.get("PYTHONPATH")]))
        for name in SEARCH_PATHS:
            if env.get(name):
                env[name] = os.pathsep.join(str(origin / entry) for entry in env[name].split(os.pathsep))
        if fresh_home:
            env = {name: value for name, value in env.items() if name not in HOME_FOLDERS}
            # Packages from `pip install --user` are the agent's program, not its memory.
            env |= {"HOME": str(self.root / "home"), "PYTHONUSERBASE": site.getuserbase()}
        return env | {"PWD": str(self.folder), "TMPDIR": str(self.root / "tmp")}


@contextmanager
def workplace() -> Iterator[Workplace]:
    """Its name is random, so that it says nothing of the trial."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        root = Path(name).resolve()
        for part in ("work", "home", "tmp"):
            (root / part).mkdir()
        yield Workplace(root)
