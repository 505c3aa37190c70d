"""Bring a cache file up to date with a world's folder, compiling only the files that changed."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from pathlib import Path

from fictionet import progress
from fictionet.formats import warc
from fictionet.world.compile.workers import Compiler, Job, working
from fictionet.world.compile.writer import Writer
from fictionet.world.files import PAGE_SUFFIXES, SourceFile, source_files, split_name
from fictionet.world.model import WorldSpec

BATCH_JOBS = 100
BATCH_BYTES = 1_000_000
PARALLEL_FILES = 400
PARALLEL_BYTES = 2_000_000
MAX_WARNINGS_PER_FILE = 20


def update(cache: Path, folder: Path, spec: WorldSpec, asked: frozenset[str], facts: dict[str, str]) -> None:
    files = {file.path: file for file in source_files(folder, [])}
    originals = {path: original for path in files if "@" in path and (original := _original(path, files))}
    stamps = {path: file.stamp for path, file in files.items()}
    stamps |= {path: f"{stamps[path]} {original} {stamps[original]}" for path, original in originals.items()}
    writer = Writer(cache)
    with closing(writer.db):
        known = writer.stamps()
        for path, stamp in known.items():
            if stamps.get(path) != stamp:
                writer.remove_file(path)
        changed = [files[path] for path in sorted(files) if known.get(path) != stamps[path]]
        digests, warnings = _compile(changed, originals, Compiler(folder, spec, asked), writer)
        for file in changed:
            digest = digests.get(file.path) or _digest(folder / file.path)
            writer.add_file(file.path, stamps[file.path], digest, _shortened(file.path, warnings[file.path]))
        writer.finish(folder, facts)


def _compile(
    files: list[SourceFile], originals: dict[str, str], compiler: Compiler, writer: Writer
) -> tuple[dict[str, str], dict[str, list[str]]]:
    digests = {}
    warnings: dict[str, list[str]] = defaultdict(list)
    size = sum(file.size for file in files)
    large = len(files) >= PARALLEL_FILES or size >= PARALLEL_BYTES
    # How much a capture holds is not known until it has been read.
    total = None if any(_is_capture(file) for file in files) else len(files)
    showing = progress.bar(f"Compiling the pages of {compiler.folder.name}", total)
    with working(compiler, large) as compile_all, showing if large else nullcontext(None) as advance:
        for batch in compile_all(_batches(_jobs(files, originals, compiler.folder, warnings))):
            for done in batch:
                digests[done.file] = done.digest
                if done.warning:
                    warnings[done.file].append(done.warning)
                for page in done.pages:
                    writer.add(page)
            if advance:
                advance(len(batch))
    return digests, warnings


def _is_capture(file: SourceFile) -> bool:
    return file.path.startswith("captures/")


def _jobs(
    files: list[SourceFile], originals: dict[str, str], folder: Path, warnings: dict[str, list[str]]
) -> Iterator[Job]:
    for file in files:
        if not _is_capture(file):
            yield Job(file.path, file.size, originals.get(file.path))
            continue
        said: list[str] = []
        for exchange in warc.read(folder / file.path, said.append):
            yield Job(file.path, len(exchange.response.body), exchange=exchange)
        warnings[file.path] += (f"{file.path}: {warning}" for warning in said)


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch, size = [], 0
    for job in jobs:
        batch.append(job)
        size += job.size
        if len(batch) >= BATCH_JOBS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _original(path: str, files: dict[str, SourceFile]) -> str | None:
    """The file that a variant file replaces: same stem, and the same ending if there is a choice."""
    folder, _, name = path.rpartition("/")
    stem, variant, suffix = split_name(name)
    endings = (suffix, *PAGE_SUFFIXES, *map(str.upper, PAGE_SUFFIXES))
    candidates = (f"{folder}/{stem}{ending}" for ending in endings)
    return next((each for each in candidates if each in files), None) if variant else None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _shortened(path: str, warnings: list[str]) -> list[str]:
    more = len(warnings) - MAX_WARNINGS_PER_FILE
    return warnings[:MAX_WARNINGS_PER_FILE] + ([f"{path}: and {more:,} more"] if more > 0 else [])
