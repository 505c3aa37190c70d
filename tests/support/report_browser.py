"""Opening a report in Chromium, and running a script in it."""

import base64
import hashlib
import html
import json
import re
import shutil
import subprocess

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

# Without these, the browser would look up its maker's hosts as it starts.
OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]


def open_in_browser(page, script, *flags):
    """Run `script`, the body of an async function, once the page has loaded, and give what it returns."""
    probe = (
        f"(async () => {{ {script} }})().catch(String)"
        ".then((value) => document.documentElement.dataset.result = JSON.stringify(value ?? null));"
    )
    digest = base64.b64encode(hashlib.sha256(probe.encode()).digest()).decode()
    source = page.read_text(encoding="utf-8").replace("script-src ", f"script-src 'sha256-{digest}' ", 1)
    copy = page.with_name(f"probed-{page.name}")
    copy.write_text(source.replace("</body>", f"<script>{probe}</script></body>"), encoding="utf-8")
    command = [CHROMIUM, "--headless", "--no-sandbox", *OFFLINE, f"--user-data-dir={page.parent / 'profile'}"]
    done = subprocess.run([*command, *flags, "--dump-dom", copy.as_uri()], capture_output=True, timeout=180)
    found = re.search(r'<html[^>]* data-result="([^"]*)"', done.stdout.decode())
    assert found, done.stderr.decode()[-2000:]
    return json.loads(html.unescape(found[1]))
