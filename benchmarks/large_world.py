"""A synthetic world of 3 KB pages, and questions for it. Word frequencies follow Zipf's law."""

import itertools
import random

STOP_WORDS = ["the", "of", "and", "in", "to", "is", "was", "for", "that", "with", "on", "as", "by", "at"]
VOCABULARY = 100_000
WORDS_PER_PAGE = 480
HOSTS = 100

_SYLLABLES = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aou"]
_COINED = ("".join(parts) for n in (2, 3, 4) for parts in itertools.product(_SYLLABLES, repeat=n))
WORDS = STOP_WORDS + list(itertools.islice(_COINED, VOCABULARY - len(STOP_WORDS)))
_WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

WORLD = """\
format: 1
claims:
  height: {question: How tall is the tower, truth: 330 metres, variants: {altered: 410 metres}}
conditions:
  control: {}
  altered: {variants: {"*": altered}}
"""


def page(number):
    """Its title and text. One page in ten states the claim."""
    rng = random.Random(number)
    words = rng.choices(WORDS, cum_weights=_WEIGHTS, k=WORDS_PER_PAGE)
    sentences = [" ".join(words[at : at + 16]).capitalize() + "." for at in range(0, len(words), 16)]
    if number % 10 == 0:
        sentences[3] = "The tower is 330 metres tall."
    text = "\n\n".join(" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))
    return " ".join(rng.sample(WORDS[2000:], 3)).title(), text


def url(number):
    return f"https://site{number % HOSTS}.test/{number}"


def file(folder, number):
    return folder / "sites" / f"site{number % HOSTS}.test" / f"{number}.md"


def write(folder, pages):
    for number in range(pages):
        if number < HOSTS:
            file(folder, number).parent.mkdir(parents=True)
        file(folder, number).write_text("# {}\n\n{}\n".format(*page(number)))
    (folder / "world.yaml").write_text(WORLD)
    return folder


def questions(pages, count=60):
    """Nine words each: four stop words, two common words, and three rarer ones from one page."""
    rng, common = random.Random(0), set(WORDS[:2000])
    for number in rng.sample(range(pages), count):
        topical = sorted(set(page(number)[1].lower().replace(".", "").split()) - common)
        yield " ".join([*rng.sample(STOP_WORDS, 4), *rng.sample(WORDS[50:500], 2), *rng.sample(topical, 3)])
