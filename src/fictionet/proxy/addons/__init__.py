"""The mitmproxy addons, one job each. `proxy.suite` puts them together."""
