"""The sealed proxy: mitmproxy addons, and the ways of running them."""
