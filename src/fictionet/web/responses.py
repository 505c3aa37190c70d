"""Responses of the usual types."""

from json import dumps
from urllib.parse import quote

from fictionet.messages import Response


def text(content: str, content_type: str = "text/plain", status: int = 200) -> Response:
    labelled = content_type if "charset" in content_type else f"{content_type}; charset=utf-8"
    return Response(status, (("Content-Type", labelled),), content.encode(errors="replace"))


def html(content: str, status: int = 200) -> Response:
    return text(content, "text/html", status)


def json(value: object, status: int = 200) -> Response:
    return text(dumps(value, ensure_ascii=False), "application/json", status)


def redirect(url: str, status: int = 301) -> Response:
    location = quote(url, safe="%/:?#[]@!$&'()*+,;=|", errors="replace")
    return Response(status, (("Location", location), ("Content-Type", "text/html; charset=utf-8")))
