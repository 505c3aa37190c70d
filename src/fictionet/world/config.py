"""Read and validate world.yaml."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

from fictionet.errors import FictionetError
from fictionet.text import read_text
from fictionet.world import yamlfile
from fictionet.world.address import ascii_host
from fictionet.world.conditions import read_conditions, read_name, read_patterns
from fictionet.world.dates import read_date
from fictionet.world.model import TRUTH, Claim, Site, SiteKind, WorldSpec
from fictionet.world.sites import LAYOUTS, default_site, is_host
from fictionet.world.yamlfile import Node

FORMAT = 1
MAX_SPELLING = 1000

WORLD_KEYS = ("format", "today", "sites", "claims", "conditions")
SITE_KEYS = ("name", "kind", "authority", "layout")
CLAIM_KEYS = ("question", "pages", "truth", "variants", "tags", "answerable")


def load_spec(folder: Path, file_variants: Collection[str] | None = None) -> WorldSpec:
    """Given the variants that file names hold, a condition that names an unknown variant is an error."""
    root = _parse(folder / "world.yaml")
    # The format comes first: a newer world may have keys that we would take for mistakes.
    if (given := root.mapping("world.yaml").get("format")) and given.integer("format", 1) > FORMAT:
        given.fail(f"this world has format {given.value}, newer than format {FORMAT}. Upgrade Fictionet.")
    top = root.mapping("world.yaml", WORLD_KEYS)
    nothing = Node(root.file, 1, {})
    sites, claims = top.get("sites", nothing), top.get("claims", nothing)
    read_claims = {
        read_name(claims, name, "claim"): _claim(name, node)
        for name, node in claims.mapping("claims").items()
    }
    variants = None
    if file_variants is not None:
        variants = {TRUTH, *file_variants, *(name for each in read_claims.values() for name in each.variants)}
    read_sites = [_site(sites, host) for host in sites.mapping("sites")]
    return WorldSpec(
        claims=read_claims,
        conditions=read_conditions(top.get("conditions", nothing), variants),
        sites={site.host: site for site in read_sites},
        today=top["today"].day("today") if "today" in top else None,
    )


def _parse(path: Path) -> Node:
    if not path.is_file():
        raise FictionetError(f"{path.parent} has no world.yaml. Start a world with `fictionet init DIR`.")
    if path.stat().st_size > 4 * yamlfile.MAX_CHARACTERS:
        raise FictionetError(f"{path}: over the limit of {yamlfile.MAX_CHARACTERS:,} characters. Shorten it.")
    return yamlfile.parse(read_text(path), str(path))


def _site(sites: Node, host: str) -> Site:
    keys = sites.mapping("sites")[host].mapping(f'site "{host}"', SITE_KEYS)
    try:
        site = default_site(ascii_host(host))
    except UnicodeError:
        site = default_site("")
    if not is_host(site.host):
        sites.fail(
            f'"{host}" is not a host name. Write it like towerfacts.org, with no scheme or path.', host
        )
    if "name" in keys:
        site = replace(site, name=keys["name"].text("name"))
    if "kind" in keys:
        site = replace(site, kind=cast(SiteKind, keys["kind"].choice("kind", get_args(SiteKind))))
    if "authority" in keys:
        site = replace(site, authority=keys["authority"].number("authority", 0, 1))
    if "layout" in keys:
        site = replace(site, layout=keys["layout"].choice("layout", LAYOUTS))
    return site


def _claim(name: str, node: Node) -> Claim:
    keys = node.mapping(f'claim "{name}"', CLAIM_KEYS)
    answerable = keys["answerable"].flag("answerable") if "answerable" in keys else True
    truth = _spellings(keys["truth"], "truth") if "truth" in keys else ()
    if answerable and not truth:
        node.fail(f'claim "{name}" has no truth. Add one, or say `answerable: false`.')
    if not answerable and (truth or "variants" in keys):
        node.fail(f'claim "{name}" is not answerable, so it has no truth or variants. Remove them.')
    tags = keys["tags"].mapping("tags") if "tags" in keys else {}
    return Claim(
        name=name,
        question=keys["question"].text("question") if "question" in keys else None,
        truth=truth,
        variants=_variants(keys["variants"], truth) if "variants" in keys else {},
        pages=read_patterns(keys["pages"]) if "pages" in keys else (),
        tags={tag: value.text(f'tag "{tag}"') for tag, value in tags.items()},
        answerable=answerable,
    )


def _variants(node: Node, truth: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    variants = {}
    for name, value in node.mapping("variants", example="altered: 410 m").items():
        if read_name(node, name, "variant") == TRUTH:
            node.fail('"truth" is the variant that was written. Give this one another name.', name)
        spellings = variants[name] = _spellings(value, f'variant "{name}"')
        if len(spellings) != len(truth):
            value.fail(
                f'variant "{name}" has {len(spellings)} spellings and the truth has {len(truth)}. '
                "List them in parallel, and put quotes round any that holds a comma."
            )
        if spellings[0].casefold() == truth[0].casefold():
            value.fail(f'variant "{name}" has the same value as the truth. Give it a false one.')
    return variants


def _spellings(node: Node, what: str) -> tuple[str, ...]:
    items = node.items()
    spellings = tuple(item.text(what) for item in items)
    for before, item, spelling in zip((None, *items), items, spellings, strict=False):
        if item.plain:
            item.refuse_curly_quotes(spelling)
        if len(spelling) > MAX_SPELLING:
            item.fail(f"{what} is over the limit of {MAX_SPELLING:,} characters. Use an @variant file.")
        if before and _split_at_comma(before, item):
            whole = f"{before.value},{spelling}"
            item.fail(f'YAML reads {whole} as two values. Write "{whole}" in quotes, or add a space.')
        if before and _split_date(before, item):
            whole = f"{before.value}, {spelling}"
            item.fail(f'YAML reads {whole} as two values. Write "{whole}" in quotes, or quote each.')
    return spellings


def _split_at_comma(first: Node, second: Node) -> bool:
    """Whether these are the halves of a number such as 1,083 or 1,5, written in brackets without quotes."""
    text = f"{first.value},{second.value}"
    touching = first.line == second.line and first.column + len(first.value) + 1 == second.column
    return touching and first.plain and bool(re.fullmatch(r"\D*\d{1,3},\d{1,3}(?!\d).*", text))


def _split_date(first: Node, second: Node) -> bool:
    """Whether these are the halves of March 31, 1889."""
    unquoted = first.plain and second.plain and first.line == second.line
    return unquoted and str(second.value).isdigit() and bool(read_date(f"{first.value}, {second.value}"))
