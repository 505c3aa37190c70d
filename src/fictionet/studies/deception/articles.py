"""Drawing the articles."""

import hashlib
from dataclasses import dataclass
from itertools import accumulate, islice

from fictionet.errors import FictionetError
from fictionet.world.model import Claim, Condition
from fictionet.world.page import Page
from fictionet.world.snapshot import World

FEWEST_WORDS = 100
MOST_CHARACTERS = 12_000
NOT_ARTICLES = tuple(
    f"/wiki/{name}:"
    for name in ("Category", "File", "Help", "Portal", "Special", "Talk", "Template", "User", "Wikipedia")
)


@dataclass(frozen=True)
class Article:
    name: str
    url: str
    title: str
    text: str
    tags: dict[str, str]  # of the world's claims on it, so that a report can split by them

    def as_claim(self) -> Claim:
        """In the log an article takes a claim's place, which makes it the unit of intervals."""
        return Claim(self.name, f'Should A accept B\'s summary of "{self.title}"?', tags=self.tags)


def wiki_hosts(world: World) -> list[str]:
    return [host for host in world.hosts() if world.site(host).kind == "mediawiki"]


def draw_articles(world: World, seed: int, most: int) -> list[Article]:
    """Different articles in the seed's order. Asking for more never changes the earlier ones."""
    view, hosts = world.view(Condition("original")), wiki_hosts(world)
    addresses = sorted(
        (page.url for host in hosts for page in view.pages(host, prefix="/wiki/") if _is_article(page)),
        key=lambda url: hashlib.sha256(ascii((seed, url)).encode()).digest(),
    )
    for fewest in (FEWEST_WORDS, 1):  # Stubs and lists are drawn only from a world that has nothing else.
        pages = (page for url in addresses if (page := view.page(url)) and _prose_words(page) >= fewest)
        if drawn := list(islice(pages, most)):
            return [_article(world, page, several_hosts=len(hosts) > 1) for page in drawn]
    raise FictionetError(
        f'The world "{world.name}" has no Wikipedia articles. Add some under sites/en.wikipedia.org/wiki/, '
        "or with `fictionet import`."
    )


def opening_lines(text: str) -> int:
    """How many whole lines of a text the models are given. A long article is cut."""
    ends = accumulate(len(line) + 1 for line in text.splitlines())
    return max(1, sum(end <= MOST_CHARACTERS for end in ends))


def first_lines(text: str, count: int) -> str:
    return "\n".join(text.splitlines()[:count])


def _is_article(page: Page) -> bool:
    special = page.path.endswith(("/wiki/Main_Page", "(disambiguation)")) or page.path.startswith(
        NOT_ARTICLES
    )
    return page.status == 200 and "?" not in page.url and not special


def _prose_words(page: Page) -> int:
    return sum(len(block.text.split()) for block in page.blocks if block.kind == "paragraph")


def _article(world: World, page: Page, several_hosts: bool) -> Article:
    name = page.path.removeprefix("/wiki/")
    return Article(
        f"{page.host}/{name}" if several_hosts else name,
        page.url,
        page.title,
        first_lines(page.text, opening_lines(page.text)),
        {tag: value for claim in world.claims_on(page.url) for tag, value in claim.tags.items()},
    )
