"""Our own proxies load only what they use."""

import subprocess
import sys

import pytest


def printed(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()


@pytest.mark.parametrize("entry", ["child", "foreground"])
def test_unused_libraries_are_not_loaded(entry):
    loaded = printed(
        f"import sys, fictionet.proxy.{entry}, fictionet.web.frontend as web; "
        "web.front_ends(); print(*sys.modules)"
    )
    assert {"mitmproxy.addons.tlsconfig", "fictionet.web.frontends.jina"} <= set(loaded)
    assert not {"flask", "ldap3", "bs4"} & set(loaded)


def test_the_stock_addons_can_still_be_had():
    code = "from mitmproxy import addons; print(*(type(each).__name__ for each in addons.default_addons()))"
    stock = printed(code)
    assert "Proxyserver" in stock
    assert printed(f"import fictionet.proxy.lean; {code}") == stock
