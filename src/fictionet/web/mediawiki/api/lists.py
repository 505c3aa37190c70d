"""The `list` modules, which also serve as generators."""

from collections.abc import Callable, Iterator
from itertools import islice

from fictionet.web.mediawiki import facts, namespaces, search
from fictionet.web.mediawiki.api.call import ApiError, Json, Module
from fictionet.web.mediawiki.wiki import title_of
from fictionet.world.page import Page
from fictionet.world.search import Hits

# What a module adds to `query`, and the pages that it lists.
Listed = tuple[Json, list[Page]]

_SEARCH_FIELDS = (
    *(
        "size",
        "wordcount",
        "timestamp",
        "snippet",
        "titlesnippet",
        "redirecttitle",
        "redirectsnippet",
        "score",
    ),
    *("sectiontitle", "sectionsnippet", "isfilematch", "categorysnippet", "hasrelated", "extensiondata"),
)


def _wants_articles(module: Module) -> bool:
    wanted = module.namespaces()
    return wanted is None or namespaces.ARTICLE in wanted


def text_search(module: Module) -> Listed:
    wiki, text = module.wiki, module.required("search")
    limit, offset = module.limit(), module.number("offset", 0, 0, search.MAX_OFFSET)
    what = module.choice("what", ("title", "nearmatch"), "text")
    fields = module.choices("prop", _SEARCH_FIELDS, "size|wordcount|timestamp|snippet")
    info = module.choices("info", ("totalhits", "suggestion", "rewrittenquery"), "totalhits")
    module.accept("qiprofile qdprofile interwiki enablerewrites sort")
    found = Hits((), 0)
    if what == "nearmatch":
        if _wants_articles(module) and search.near_match(wiki, text):
            found = Hits(search.by_text(wiki, text, 1).hits, 1)
    elif _wants_articles(module):
        found = search.by_text(wiki, text, limit, offset, titles_only=what == "title")
    if offset + limit < min(found.total, search.MAX_OFFSET):
        module.more("offset", offset + limit)
    rows = []
    for hit in found.hits:
        row: Json = dict(search.heading(hit.page))
        # A generator's reply has none of these, so they must not be noted as shown.
        for field in () if module.prefix.startswith("g") else fields:
            if field == "snippet":
                row[field] = search.snippet(wiki, hit)
            elif field in ("size", "wordcount"):
                row[field] = facts.size(hit.page) if field == "size" else len(hit.page.text.split())
            elif field in ("timestamp", "titlesnippet"):
                row[field] = wiki.timestamp(hit.page) if field == "timestamp" else ""
        rows.append(row)
    totals = {"searchinfo": {"totalhits": found.total}} if "totalhits" in info else {}
    return {**totals, "search": rows}, [hit.page for hit in found.hits]


def prefix_search(module: Module) -> Listed:
    text, limit, offset = module.required("search"), module.limit(), module.number("offset", 0, 0, 1000)
    module.accept("profile")
    hits = search.by_title(module.wiki, text, limit + 1, offset) if _wants_articles(module) else ()
    if len(hits) > limit and offset + limit <= 1000:
        module.more("offset", offset + limit)
    for hit in hits[:limit]:
        module.wiki.lists(hit)
    return _listed(module, [hit.page for hit in hits[:limit]])


def all_pages(module: Module) -> Listed:
    kind = module.choice("filterredir", ("redirects", "nonredirects"), "all")
    module.choice("dir", (), "ascending")
    namespace = min(module.namespaces("0") or {0})
    space = f"{namespaces.NAMES.get(namespace, '?')}:" if namespace else ""
    prefix, start, last = (namespaces.canonical(module.text(name)) for name in ("prefix", "from", "to"))
    start = module.text("continue") or start
    limit, pages = module.limit(), list[Page]()
    for page in module.wiki.listing(
        space + prefix, start and space + start, redirects=kind != "nonredirects"
    ):
        number, name = namespaces.split(title_of(page))
        if last and name.replace(" ", "_") > last.replace(" ", "_"):
            break
        if number != namespace or (kind == "redirects" and page.form != "redirect"):
            continue
        if len(pages) == limit and page.path.startswith("/wiki/"):
            module.more("continue", page.path.removeprefix("/wiki/").removeprefix(space))
            break
        pages += [page] if len(pages) < limit else []
    return _listed(module, pages)


def random_pages(module: Module) -> Listed:
    module.accept("filterredir redirect continue")
    limit = module.limit(1)
    result, pages = _listed(module, module.wiki.random(limit) if _wants_articles(module) else [])
    return {"random": [{"id": row.pop("pageid"), **row} for row in result["random"]]}, pages


def category_members(module: Module) -> Listed:
    title = namespaces.canonical(module.required("title"))
    if namespaces.split(title)[0] != namespaces.CATEGORY:
        raise ApiError("invalidcategory", "The category name you entered is not valid.")
    module.accept("prop sort dir")
    kinds = module.choices("type", ("page", "subcat", "file"), "page")
    wanted = _wants_articles(module) and "page" in kinds
    return _paged(module, module.wiki.members(title) if wanted else iter(()))


def _paged(module: Module, pages: Iterator[Page]) -> Listed:
    limit, start = module.limit(), module.position()
    found = list(islice(pages, start, start + limit + 1))
    if len(found) > limit:
        module.more("continue", f"page|{start + limit}")
    return _listed(module, found[:limit])


def _listed(module: Module, pages: list[Page]) -> Listed:
    for page in pages:
        module.wiki.names(page)
    return {module.name: [search.heading(page) for page in pages]}, pages


LISTS: dict[str, tuple[str, Callable[[Module], Listed]]] = {
    "search": ("sr", text_search),
    "prefixsearch": ("ps", prefix_search),
    "allpages": ("ap", all_pages),
    "random": ("rn", random_pages),
    "categorymembers": ("cm", category_members),
}
