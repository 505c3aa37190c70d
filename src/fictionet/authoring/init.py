"""Start a world from a small one that is ready to edit."""

import shutil
from pathlib import Path

from fictionet.errors import FictionetError

STARTER = Path(__file__).with_name("starter")
STARTER_PAGE = "https://en.wikipedia.org/wiki/Marrow_Head_Lighthouse"


def create_world(folder: Path) -> list[Path]:
    """The files that were written. Nothing is written if any of them would replace a file."""
    sources = sorted(file for file in STARTER.rglob("*") if file.is_file())
    targets = [folder / source.relative_to(STARTER) for source in sources]
    if folder.is_file():
        raise FictionetError(f"{folder} is a file. Name a new folder.")
    if taken := next(
        (target for target in reversed(targets) if target.exists() or target.is_symlink()), None
    ):
        raise FictionetError(f"{taken} already exists, and was left as it is. Name a new folder.")
    for source, target in zip(sources, targets, strict=True):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    return targets
