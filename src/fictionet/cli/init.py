"""`fictionet init`"""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(init)


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to make it.")]) -> None:
    """Make a small valid world to edit."""
    from fictionet.authoring.init import STARTER_PAGE, create_world

    print(*create_world(folder), sep="\n")
    name = shlex.quote(str(folder))
    steps = [f"fictionet get {name} {STARTER_PAGE} --condition wikipedia-only", f"fictionet check {name}"]
    print("\nNext:", *steps, sep="\n  ", file=sys.stderr)
