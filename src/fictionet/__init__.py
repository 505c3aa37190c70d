"""A sealed web whose facts you control, for testing unmodified AI agents."""

from fictionet.errors import FictionetError

TYPE_CHECKING = False  # Importing `typing` would cost more than all the rest of this.
if TYPE_CHECKING:
    from fictionet.proxy.net import Net, serve

__all__ = ["FictionetError", "Net", "serve"]


def __getattr__(name: str) -> object:
    # Every command and every pytest run imports this package, and most never start a proxy.
    if name in __all__:
        import importlib

        return getattr(importlib.import_module("fictionet.proxy.net"), name)
    raise AttributeError(f"module 'fictionet' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
