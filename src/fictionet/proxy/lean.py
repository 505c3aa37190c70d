"""Imported before mitmproxy, this keeps the stock addons that we do not use from loading.

`mitmproxy.addons` imports every one of them, and with them Flask and an LDAP client, only to define
`default_addons`. So the package starts empty, and its own code runs if that name is ever asked for.
"""

import importlib.util
import sys

import mitmproxy

_PACKAGE = "mitmproxy.addons"


def _defer_package() -> None:
    spec = importlib.util.find_spec(_PACKAGE)
    if _PACKAGE in sys.modules or not (spec and (loader := spec.loader)):
        return
    package = importlib.util.module_from_spec(spec)

    def load_for(name: str) -> object:
        if name != "default_addons":
            raise AttributeError(name)  # `from mitmproxy.addons import x` then imports that one module.
        loader.exec_module(package)
        return vars(package)[name]

    vars(package)["__getattr__"] = load_for
    sys.modules[_PACKAGE] = vars(mitmproxy)["addons"] = package


_defer_package()
