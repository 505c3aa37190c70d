"""Saved Wikipedia pages, read back with lxml, which shares no code with the rewriter."""

import json
import re

import lxml.html
import pytest

from fictionet.world.model import Claim, Mention
from fictionet.world.rewrite import Rewriter, Spotter


def readable(source):
    tree = lxml.html.fromstring(source)
    return " ".join(" | ".join([tree.text_content(), *tree.xpath("//@* | //comment()/text()")]).split())


@pytest.mark.parametrize("file", ["html/Mozilla.html", "html/New_Zealand.html"])
def test_every_occurrence_changes_and_nothing_else(corpus, file):
    facts = json.loads((corpus / "facts.json").read_text(encoding="utf-8"))
    fact = next(each["claim"] for each in facts if each["file"] == file)
    claims = [Claim("c", truth=tuple(fact["truth"]), variants={"altered": tuple(fact["altered"])})]
    source = (corpus / file).read_text(encoding="utf-8")
    rewritten = Rewriter(claims, "altered").body(source, "text/html")

    before, after = readable(source), readable(rewritten)
    spellings = [" ".join(each.split()) for each in fact["truth"]]
    assert sum(map(before.count, spellings)) == fact["occurrences"]
    assert sum(map(after.count, spellings)) == 0
    assert all(phrase in after for phrase in fact["unrelated"])
    assert Spotter(claims).body(rewritten, "text/html") == {Mention("c", "altered")}

    unlinked = re.sub(r'<a href="[^"]*established_in_1998"[^>]*>(.*?)</a>', r"\1", source)
    assert re.sub(r"\d", "0", rewritten) == re.sub(r"\d", "0", unlinked)
    numbers = zip(re.findall(r"\d+", unlinked), re.findall(r"\d+", rewritten), strict=True)
    assert sum(old != new for old, new in numbers) <= 2 * fact["occurrences"]


def test_a_name_goes_from_links_titles_and_file_names(corpus):
    claims = [Claim("c", truth=("Jacinda Ardern", "Ardern"), variants={"altered": ("Mere Tane", "Tane")})]
    source = (corpus / "html/New_Zealand.html").read_text(encoding="utf-8")
    rewritten = Rewriter(claims, "altered").body(source, "text/html")
    assert source.count("Ardern") == 21
    assert "Ardern" not in rewritten
    assert "Jacinda" not in rewritten
    assert set(lxml.html.fromstring(rewritten).xpath("//a/@href")) < set(
        lxml.html.fromstring(source).xpath("//a/@href")
    )
