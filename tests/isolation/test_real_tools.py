"""Tools that ignore proxy variables land in the world all the same."""

import os
import shutil
from pathlib import Path

import pytest
from support.chromium import CHROMIUM

pytestmark = pytest.mark.netns

URL = "https://a.org/tower"
PYTHON_TOOLS = {
    "aiohttp": f"""if True:
        import asyncio, aiohttp
        async def main():
            async with aiohttp.ClientSession() as session, session.get("{URL}") as reply:
                print(await reply.text())
        asyncio.run(main())
    """,
    "wikipedia-api 0.16": """if True:
        import sys
        sys.path.insert(0, sys.prefix + "/newer")
        import importlib.metadata, wikipediaapi
        assert importlib.metadata.version("wikipedia-api").startswith("0.16")
        print(wikipediaapi.Wikipedia(user_agent="a test").page("Tower").summary)
    """,
    "trafilatura": f"""if True:
        import os, sys
        sys.modules["pycurl"] = None  # as if it were not installed
        import trafilatura
        print(trafilatura.fetch_url("{URL}"))
    """,
}


@pytest.mark.clients
@pytest.mark.parametrize("tool", PYTHON_TOOLS)
def test_python_tools(jailed, tool):
    if not (python := os.environ.get("FICTIONET_CLIENTS_PYTHON")):
        pytest.skip("run make test-clients")
    done = jailed(Path(python).absolute(), "-c", PYTHON_TOOLS[tool])
    assert "410 m" in done.stdout, done.stderr


@pytest.mark.clients
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_node_fetch(jailed):
    done = jailed("node", "-e", f"fetch('{URL}').then(reply => reply.text()).then(console.log)")
    assert "410 m" in done.stdout, done.stderr


@pytest.mark.browser
@pytest.mark.skipif(not (CHROMIUM and shutil.which("certutil")), reason="needs Chromium and certutil")
def test_chromium_with_no_proxy_and_certificate_checks_on(jailed, tmp_path):
    script = f"""
        mkdir -p ~/.pki/nssdb && certutil -d sql:$HOME/.pki/nssdb -N --empty-password
        certutil -d sql:$HOME/.pki/nssdb -A -t C,, -n world -i "$SSL_CERT_FILE"
        {CHROMIUM} --headless --no-sandbox --no-proxy-server --dump-dom {URL}
    """
    done = jailed("sh", "-c", script, env={**os.environ, "HOME": str(tmp_path)})
    assert "410 m" in done.stdout, done.stderr
