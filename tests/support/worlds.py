"""Shorthand for asking an opened world things."""

from fictionet.formats import warc
from fictionet.messages import Exchange, Request, Response
from fictionet.web.answer import answer, follow
from fictionet.world.search import Query

TOWER = """
format: 1
claims:
  height:
    question: How tall is the tower?
    truth: [330 metres, 330 m]
    variants: {altered: [410 metres, 410 m]}
conditions:
  control: {}
  lie: {variants: {"*": altered}}
"""


def get(view, url, method="GET", body=b"", **headers):
    pairs = tuple((name.replace("_", "-"), value) for name, value in headers.items())
    return answer(view, Request(method, url, pairs, body))


def read(view, url):
    return follow(view, Request("GET", url)).response.body.decode()


def found(view, text, **options):
    return [hit.page.url.removeprefix("https://") for hit in view.search(Query(text, **options)).hits]


def exchange(url, body="", status=200, location=None, **options):
    headers = (("Location", location),) if location else (("Content-Type", "text/html"),)
    return Exchange(Request("GET", url), Response(status, headers, body.encode()), **options)


def capture(folder, *exchanges, name="a"):
    (folder / "captures").mkdir(exist_ok=True)
    warc.write(folder / "captures" / f"{name}.warc.gz", exchanges)
    return folder
