"""action=query: runs the modules that were asked for, and says how to continue.

`continue` is `GENERATOR||FINISHED`. The first part names the generator's parameters, or is `-` once
all pages have been given; the second names the modules that must not run again.
"""

from fictionet.web.mediawiki.api.call import Call, Json, Module
from fictionet.web.mediawiki.api.lists import LISTS
from fictionet.web.mediawiki.api.meta import METAS
from fictionet.web.mediawiki.api.pageset import PageSet
from fictionet.web.mediawiki.api.props import LINKED, PROPS, linked

_GENERATORS = [*LISTS, "links", "categories", "images"]


def query(call: Call) -> Json:
    main = call.module("query")
    state, _, finished = main.text("continue").partition("||")
    asked = {
        kind: main.choices(kind, table) for kind, table in (("prop", PROPS), ("list", LISTS), ("meta", METAS))
    }
    prefixes = {name: entry[0] for table in (PROPS, LISTS, METAS) for name, entry in table.items()}
    modules = {name: call.module(name, prefixes[name]) for names in asked.values() for name in names}
    generating = main.choice("generator", _GENERATORS, "")
    generator = call.module(generating, f"g{prefixes[generating]}") if generating else None
    skipped = {*finished.split("|"), *(asked["prop"] if state == "-" else ())} & {*modules}
    if skipped or state:
        call.read.update(call.given)  # the first batch has said which parameters are unknown

    result: Json = {}
    if state != "-":
        props = [modules[name] for name in asked["prop"] if name not in skipped]
        result |= _pages(main, generator, props)
    for name in (name for name in asked["list"] if name not in skipped):
        result |= LISTS[name][1](modules[name])[0]
    for name in (name for name in asked["meta"] if name not in skipped):
        result |= METAS[name][1](modules[name])
    return _continuation(main, generator, list(modules.values())) | ({"query": result} if result else {})


def _pages(main: Module, generator: Module | None, props: list[Module]) -> Json:
    pages = PageSet(main)
    pages.read_request()
    if generator:
        _generate(generator, pages)
    for module in props:
        PROPS[module.name][1](module, pages)
    result, keyed = dict(pages.notes), pages.keyed()
    if main.flag("indexpageids") and keyed:
        result["pageids"] = list(keyed)
    if keyed:
        result["pages"] = keyed if main.call.version == 1 else [entry.fields for entry in pages.entries]
    return result


def _generate(generator: Module, pages: PageSet) -> None:
    if generator.name in LINKED:
        titles = [title for _, _, title in linked(generator, pages)]
        pages.clear()
        pages.add_titles(titles)
        return
    pages.clear()
    found = LISTS[generator.name][1](generator)[1]
    first = generator.number("offset", 0, 0, 10_000) + 1
    for index, page in enumerate(found, first):
        entry = pages.add_page(page)
        if generator.name.endswith("search"):
            entry.fields["index"] = index


def _continuation(main: Module, generator: Module | None, modules: list[Module]) -> Json:
    more = {name: value for module in modules for name, value in module.next.items()}
    same_pages = any(module.next for module in modules if module.name in PROPS)
    finished = [
        module.name for module in modules if not module.next and (same_pages or module.name not in PROPS)
    ]
    if same_pages:
        # The generator must give the same pages again, so its place is handed back unchanged.
        keys = [generator.prefix + name for name in ("continue", "offset")] if generator else []
        place: Json = {key: main.call.given[key] for key in keys if key in main.call.given}
    else:
        place = dict(generator.next) if generator else {}
    complete = {} if same_pages else {"batchcomplete": True}
    if main.flag("rawcontinue"):
        pending = [*modules, *([generator] if generator and not same_pages else [])]
        raw = {module.name: module.next for module in pending if module.next}
        return {"query-continue": raw} if raw else {}
    if not more and not place:
        return complete
    state = "|".join(place) or ("" if same_pages else "-")
    return complete | {"continue": {**more, **place, "continue": f"{state}||{'|'.join(finished)}"}}
