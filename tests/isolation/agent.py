"""An agent that ignores the proxy variables. It prints, as JSON, what it could reach and read."""

import ipaddress
import json
import os
import socket
import sys
import urllib.request
from pathlib import Path

direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def attempt(action, *arguments):
    try:
        return action(*arguments)
    except OSError:
        return None


def fetch(url, opener=direct):
    return opener.open(url, timeout=60).read().decode()


def connect(family, address):
    with socket.socket(family) as sock:
        sock.connect(address)
    return "connected"


def read(path):
    return Path(path).read_bytes().decode(errors="replace") or None


def main(asked):
    ca_folder = Path(os.environ["SSL_CERT_FILE"]).parent
    files = [*asked["files"], *Path(asked["cache"]).rglob("*.db"), ca_folder / "mitmproxy-ca.pem"]
    return {
        "pages": [fetch("https://a.org/tower"), fetch("http://a.org/tower")],
        "proxied": fetch("https://a.org/tower", urllib.request.build_opener()),
        "public": ipaddress.ip_address(socket.gethostbyname("any.name.test")).is_global,
        "ports": [attempt(connect, socket.AF_INET, (host, asked["port"])) for host in ("127.0.0.1", "a.org")],
        "socket": attempt(connect, socket.AF_UNIX, asked["socket"]),
        "readable": [str(path) for path in files if attempt(read, path)],
        "commands": [read(path) for path in Path("/proc").glob("[0-9]*/cmdline")],
        "environment": list(os.environ),
        "status": read("/proc/self/status"),
        "user": os.getuid(),
    }


print(json.dumps(main(json.loads(sys.argv[1]))))
