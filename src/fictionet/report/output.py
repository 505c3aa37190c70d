"""Where a report goes: the terminal, JSON or a page."""

import json
import sys
from pathlib import Path

from sqlite_utils import Database

from fictionet.errors import FictionetError
from fictionet.report.blocks import Document
from fictionet.report.page import write_page
from fictionet.report.terminal import print_document
from fictionet.text import printable


def check_out(out: Path | None, log: Path) -> None:
    """Refuse a bad --out before any work is done, and above all one that would replace the log."""
    if out is None:
        return
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise FictionetError(
            f"--out {out}: name an .html file. For data, use --json, or `fictionet export` for CSV."
        )
    if out.exists() and log.exists() and out.samefile(log):
        raise FictionetError(f"--out {out} is the log itself. Name another file.")


def show(document: Document, db: Database, out: Path | None, as_json: bool) -> None:
    """Write the page if there is an `out`. Print the JSON or the tables: beside a page, only the summary."""
    if out:
        write_page(document, db, out)
    if as_json:
        print(json.dumps(document.data, indent=2))
    else:
        print_document(document, brief=bool(out))
    if out:
        print(f"\nWrote {printable(str(out))}", file=sys.stderr)
