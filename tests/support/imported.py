"""Import a few files into a world with one claim, and ask it for pages without a proxy."""

from fictionet.authoring.importing import import_files
from fictionet.messages import Request
from fictionet.web.answer import answer, follow
from fictionet.world.open import open_world
from fictionet.world.search import Query

TOWER = """\
format: 1
claims:
  height:
    question: How tall is the tower?
    truth: [330 m, 330 metres, "1,083 ft"]
    variants: {altered: [410 m, 410 metres, "1,345 ft"]}
conditions:
  control: {}
  altered: {variants: {"*": altered}}
  wikipedia-only: {variants: {wikipedia.org: altered}}
"""


class Imported:
    """A world in `folder`, and the files that go into it."""

    def __init__(self, folder, world_yaml=TOWER):
        self.inputs, self.folder = folder / "inputs", folder / "world"
        self.inputs.mkdir()
        if world_yaml:
            self.folder.mkdir()
            (self.folder / "world.yaml").write_text(world_yaml, encoding="utf-8")

    def file(self, content):
        """Bytes become a file with a name that says nothing, and a map becomes a folder."""
        path = self.inputs / f"input{len(list(self.inputs.iterdir()))}"
        for name, data in content.items() if isinstance(content, dict) else [("", content)]:
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def add(self, *contents, **options):
        return import_files([self.file(content) for content in contents], self.folder, **options)

    def ask(self, url, condition=None, *, method="GET", headers=(), body=b"", follows=True):
        request = Request(method, url, tuple(dict(headers).items()), body)
        with open_world(self.folder) as world:
            return (follow if follows else answer)(world.view(condition), request).response

    def text(self, url, condition=None, **options):
        response = self.ask(url, condition, **options)
        assert response.status == 200, (url, response.status)
        return response.body.decode()

    def search(self, words, condition=None):
        with open_world(self.folder) as world:
            return {hit.page.url: hit.page.text for hit in world.view(condition).search(Query(words)).hits}


def reasons(summary):
    return {reason: each.count for file in summary.files for reason, each in file.skipped.by_reason.items()}


def snapshot(folder):
    """Everything under a folder: each file's bytes and time of change."""
    return {
        path.relative_to(folder).as_posix(): path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }
