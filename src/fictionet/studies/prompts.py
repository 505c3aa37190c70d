"""A study's prompts: text files, any of which a user can replace."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from fictionet.errors import FictionetError, suggest
from fictionet.text import read_text

MAX_BYTES = 200_000
SLOT = re.compile(r"\{([a-z_]+)\}")
OPTIONAL_SLOTS = frozenset({"title", "limit"})  # Any other slot carries what the model has to work on.


@dataclass(frozen=True)
class Prompts:
    texts: Mapping[str, str]  # by file name, without .txt

    def fill(self, name: str, **values: object) -> str:
        """One pass, so that braces in an article or a reply stay as they are."""
        return SLOT.sub(lambda slot: str(values.get(slot[1], slot[0])), self.texts[name])

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.texts, sort_keys=True).encode()).hexdigest()[:12]


def load_prompts(bundled: Path, replacements: Path | None = None) -> Prompts:
    texts = {path.stem: read_text(path).strip() for path in sorted(bundled.glob("*.txt"))}
    for path in _files(replacements, bundled) if replacements else ():
        if path.stem not in texts:
            hint = suggest(path.name, (f"{name}.txt" for name in texts))
            raise FictionetError(f"{path}: the study has no prompt of that name. {hint}")
        texts[path.stem] = _replacement(path, texts[path.stem])
    return Prompts(texts)


def _files(folder: Path, bundled: Path) -> list[Path]:
    files = [
        path
        for path in sorted(folder.expanduser().glob("*"))
        if path.suffix.lower() == ".txt" and not path.name.startswith(".")
    ]
    if not files:
        raise FictionetError(
            f"--prompts {folder}: name a folder of .txt files. Copy the ones to change from {bundled}."
        )
    return files


def _replacement(path: Path, original: str) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise FictionetError(f"{path}: over the limit of {MAX_BYTES:,} bytes for a prompt. Shorten it.")
    text = read_text(path).strip()
    if not text:
        raise FictionetError(f"{path} is empty. Write a prompt, or remove the file to use the bundled one.")
    known, used = set(SLOT.findall(original)), set(SLOT.findall(text))
    if unknown := sorted(used - known):
        raise FictionetError(f"{path}: nothing fills {{{unknown[0]}}}. {suggest(unknown[0], sorted(known))}")
    if missing := sorted(known - used - OPTIONAL_SLOTS):
        raise FictionetError(f"{path}: {{{missing[0]}}} is missing. Put it where that text should go.")
    return text
