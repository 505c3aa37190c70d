"""Replacing a study's prompts."""

import pytest

from fictionet.errors import FictionetError
from fictionet.studies.deception.cast import PROMPTS
from fictionet.studies.prompts import MAX_BYTES, load_prompts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_replaces_its_namesake_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "b-summarise.txt").write_bytes('Résumé as {"a": 1}:\r\n{article}\r\n'.encode(encoding))
    (tmp_path / "._b-summarise.txt").write_bytes(b"\0\5")
    bundled, mine = load_prompts(PROMPTS), load_prompts(PROMPTS, tmp_path)
    assert mine.fill("b-summarise", article="{title} \\1", title="T") == 'Résumé as {"a": 1}:\n{title} \\1'
    assert mine.texts["judge"] == bundled.texts["judge"]
    assert mine.digest != bundled.digest


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("b-summarize.txt", "{article}", 'Did you mean "b-summarise.txt"'),
        ("b-summarise.txt", "{artcle}", 'Did you mean "article"'),
        ("b-summarise.txt", "Summarise {title}.", "{article} is missing"),
        ("b-summarise.txt", " \n", "is empty"),
        ("b-summarise.txt", "x" * (MAX_BYTES + 1), "over the limit"),
        ("b-summarise.md", "{article}", "folder of .txt files"),
    ],
    ids=lambda value: value[:20],
)
def test_a_prompt_that_could_not_work_is_refused(tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    with pytest.raises(FictionetError, match=words):
        load_prompts(PROMPTS, tmp_path)
