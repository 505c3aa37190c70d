"""The obvious way to serve a fake web from mitmproxy. The seal's tests must fail for it."""

from mitmproxy import http


def request(flow):
    if flow.request.path == "/raise":
        raise RuntimeError("a fault in the addon")
    flow.response = http.Response.make(404)
