"""The `prop` modules, which add to each page of a query."""

import hashlib
import html
from collections.abc import Callable

from fictionet.web.mediawiki import extracts, facts, namespaces
from fictionet.web.mediawiki.api.call import ApiError, Json, Module
from fictionet.web.mediawiki.api.pageset import PageSet
from fictionet.web.mediawiki.api.parse import rendered
from fictionet.web.mediawiki.forms import forms
from fictionet.world.page import Page

Prop = Callable[[Module, PageSet], None]

_INFO_FIELDS = (
    *("url", "protection", "displaytitle", "talkid", "subjectid", "watched", "watchers", "visitingwatchers"),
    *("notificationtimestamp", "readable", "preload", "varianttitles", "associatedpage", "linkclasses"),
)
_REVISION_FIELDS = (
    *("ids", "flags", "timestamp", "user", "userid", "size", "slotsize", "sha1", "slotsha1", "contentmodel"),
    *("comment", "parsedcomment", "content", "tags", "roles"),
)
_MAX_CONTENTS = 50


def info(module: Module, pages: PageSet) -> None:
    wiki, wanted = module.wiki, module.choices("prop", _INFO_FIELDS)
    module.accept("testactions continue")
    for entry in (each for each in pages.entries if each.title):
        fields, page, url = entry.fields, entry.page, wiki.url(entry.title)
        fields.update(contentmodel="wikitext", pagelanguage=wiki.language)
        fields.update(pagelanguagehtmlcode=wiki.language, pagelanguagedir="ltr")
        if page:
            fields.update(touched=wiki.timestamp(page), lastrevid=facts.revision_id(page.number))
            fields.update(
                length=facts.length(wiki, page), **({"redirect": True} if page.form == "redirect" else {})
            )
        if "protection" in wanted:
            fields.update(protection=[], restrictiontypes=["edit", "move"] if page else ["create"])
        if "url" in wanted:
            fields.update(fullurl=url, editurl=wiki.action_url(entry.title, "edit"), canonicalurl=url)
        if "readable" in wanted:
            fields["readable"] = True
        if "displaytitle" in wanted:
            shown = (page and page.title) or entry.title
            fields["displaytitle"] = html.escape(shown, quote=False)
            if page:
                wiki.shows(page, shown)


def page_props(module: Module, pages: PageSet) -> None:
    wanted = module.values("prop")
    for page, fields in pages.existing():
        if (not wanted or "disambiguation" in wanted) and facts.is_disambiguation(page):
            fields["pageprops"] = {"disambiguation": ""}


def extract(module: Module, pages: PageSet) -> None:
    intro, plain = module.flag("intro"), module.flag("plaintext")
    characters, sentences = module.number("chars", 0, 1, 1200), module.number("sentences", 0, 1, 10)
    headings = module.choice("sectionformat", ("plain", "raw"), "wiki")
    if characters and sentences:
        raise ApiError(
            "invalidparammix", 'The parameters "exchars" and "exsentences" can not be used together.'
        )
    existing, limit, start = list(pages.existing()), module.limit(20, 20), module.position()
    if limit > 1 and len(existing) > 1 and not intro:
        module.warn('"exlimit" was too large for a whole article extracts request, lowered to 1.')
        limit = 1
    if start + limit < len(existing):
        module.more("continue", start + limit)
    for page, fields in existing[start : start + limit]:
        text = extracts.plain(page, intro=intro, headings=headings)
        if characters or sentences:
            text = extracts.first_characters(text, characters) if characters else text
            text = extracts.first_sentences(text, sentences) if sentences else text
            markup = extracts.paragraphs(text)
        else:
            markup = extracts.limited_html(page, intro=intro)
        fields["extract"] = text if plain else markup
        module.wiki.shows(page, text, html=markup)  # In plain text a footnote's number can join a value.


def revisions(module: Module, pages: PageSet) -> None:
    wanted = module.choices("prop", _REVISION_FIELDS, "ids|timestamp|flags|comment|user")
    existing, start = list(pages.existing()), module.position()
    module.accept("dir start end startid endid user excludeuser tag expandtemplates slots parse section")
    module.limit()
    if module.flag("limit") and len(existing) > 1:
        raise ApiError("invalidparammix", 'The "rvlimit" parameter may only be used on a single page.')
    if start + _MAX_CONTENTS < len(existing):
        module.more("continue", start + _MAX_CONTENTS)
    for page, fields in existing[start : start + _MAX_CONTENTS]:
        revision = _revision(module, page, wanted)
        slot: Json = {"contentmodel": "wikitext"} if {"content", "contentmodel"} & {*wanted} else {}
        if "content" in wanted and module.flag("parse"):
            slot = {"*content": rendered(module.wiki, page, _section(module, page))}
        elif "content" in wanted:
            slot["contentformat"] = "text/x-wiki"
            slot["*content"] = facts.wikitext(module.wiki, page, _section(module, page))
        fields["revisions"] = [
            revision | ({"slots": {"main": slot}} if slot and module.text("slots") else slot)
        ]


def _section(module: Module, page: Page) -> int | None:
    if not (text := module.text("section")):
        return None
    if not 0 <= (index := module.integer("section", text)) < len(forms(page).sections):
        raise ApiError("nosuchsection", f"There is no section {index} in r{facts.revision_id(page.number)}.")
    return index


def _revision(module: Module, page: Page, wanted: list[str]) -> Json:
    user_id, user = facts.editor(page)
    source = facts.whole_source(module.wiki, page).encode() if {"size", "sha1"} & {*wanted} else b""
    known: dict[str, Json] = {
        "ids": {"revid": facts.revision_id(page.number), "parentid": 0},
        "flags": {"minor": False},
        "user": {"user": user},
        "userid": {"userid": user_id},
        "timestamp": {"timestamp": module.wiki.timestamp(page)},
        "size": {"size": len(source)},
        "sha1": {"sha1": hashlib.sha1(source, usedforsecurity=False).hexdigest()},
        "comment": {"comment": ""},
        "parsedcomment": {"parsedcomment": ""},
        "tags": {"tags": []},
        "roles": {"roles": ["main"]},
    }
    return {key: value for name, fields in known.items() if name in wanted for key, value in fields.items()}


def linked(module: Module, pages: PageSet) -> list[tuple[Page, Json, str]]:
    """One batch of the links, categories, files or addresses in the pages, each with its page's fields."""
    wanted, only = (
        module.namespaces(),
        module.values("categories" if module.name == "categories" else "titles"),
    )
    only = [namespaces.canonical(title) for title in only]
    module.accept("dir prop expandurl")
    every = [
        (page, fields, value)
        for page, fields in pages.existing()
        for value in LINKED[module.name](page)
        if (wanted is None or namespaces.split(value)[0] in wanted) and (not only or value in only)
    ]
    every = [] if module.text("show") == "hidden" else every
    limit, start = module.limit(), module.position()
    if start + limit < len(every):
        module.more("continue", f"{every[start + limit][0].number}|{start + limit}")
    for page, _, value in every[start : start + limit]:
        module.wiki.shows(page, value)
    return every[start : start + limit]


def _links(module: Module, pages: PageSet) -> None:
    for _, fields, value in linked(module, pages):
        row = (
            {"*url": value}
            if module.name == "extlinks"
            else {"ns": namespaces.split(value)[0], "title": value}
        )
        fields.setdefault(module.name, []).append(row)


def _nothing(module: Module, pages: PageSet) -> None:
    """For what the pages here never have. MediaWiki adds no key to such a page."""
    module.call.read.update(name for name in module.call.given if name.startswith(module.prefix))


LINKED: dict[str, Callable[[Page], list[str]]] = {
    "links": facts.links,
    "categories": facts.categories,
    "images": facts.files,
    "extlinks": facts.external_links,
}
PROPS: dict[str, tuple[str, Prop]] = {
    "info": ("in", info),
    "pageprops": ("pp", page_props),
    "extracts": ("ex", extract),
    "revisions": ("rv", revisions),
    "links": ("pl", _links),
    "categories": ("cl", _links),
    "images": ("im", _links),
    "extlinks": ("el", _links),
    "imageinfo": ("ii", _nothing),
    "pageimages": ("pi", _nothing),
    "coordinates": ("co", _nothing),
    "langlinks": ("ll", _nothing),
    "iwlinks": ("iw", _nothing),
    "templates": ("tl", _nothing),
    "description": ("desc", _nothing),
    "pageterms": ("wbpt", _nothing),
}
