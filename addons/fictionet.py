"""Fictionet as a mitmproxy script: mitmdump -s addons/fictionet.py --set condition=wikipedia-only"""

import os
import sys
from pathlib import Path


def load(loader):
    # When a script fails, mitmproxy may drop it and carry on as an open proxy. So nothing happens outside
    # this `try`, and any failure ends the process before the port opens.
    try:
        here = Path(__file__).resolve().parent
        # mitmproxy puts this folder on the path, where this file would hide the package of the same name.
        sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
        sys.path.append(str(here.parent / "src"))
        from fictionet.proxy.script import install

        install(loader)
    except BaseException as error:
        advice = (
            ". Use the mitmdump that was installed with Fictionet." if isinstance(error, ImportError) else ""
        )
        print(f"fictionet: {error}{advice}", file=sys.stderr, flush=True)
        os._exit(2)
