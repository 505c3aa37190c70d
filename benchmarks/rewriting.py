"""CPU time of the rewriter: pages with no value, pages with one, and input built to slow it down."""

import argparse
import random
import time

from fictionet.world.model import Claim
from fictionet.world.rewrite import Rewriter

# Each is repeated to fill a page that also holds a value, so that the page is read in full.
AWKWARD = {
    "text/html": [
        *["<", "<a ", '<a x="', '<a x="<a " ', "<!--", "<script ", "<script>", "<b>", "</b>", "&#", "&amp;"],
        *["330 ", "330 m ", "330<b> ", "3", "/a", "%20", "\u0301", "<a href=/330_m>", "330 [1]", "<![CDATA["],
        *['<p title="330 m">', "''", "330_"],
    ],
    "application/json": ['"', '\\"', "[", "330,", '"330 m",', "1", "\\", "1 "],
    "text/javascript": ["'", "`", "/*", "//", '":'],
    "text/markdown": ["[", "[a](", "[a](b", "](", "[a](b ", "(", "=a", " ", "[1, "],
    "text/csv": ['"', ",", "330 m "],
}


def cpu_seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def word(rng):
    return "".join(rng.choices("etaoinshrdlucmfwyp", k=rng.randint(2, 9)))


def claims(count, rng):
    yield Claim("height", truth=("330 m",), variants={"altered": ("410 m",)})
    for number in range(1, count):
        truth = (f"{rng.randint(1000, 99999):,} km", f"{word(rng)} {word(rng)}ton")
        yield Claim(f"c{number}", truth=truth, variants={"altered": ("1 km", "Jo Smith")})


def page(rng):
    """About 3 kB of paragraphs and links."""
    sentences = (" ".join(word(rng) for _ in range(45)) for _ in range(9))
    link = '<a href="/wiki/{0}">{0}</a>'
    return "".join(
        f"<p>{each} &amp; {link.format(word(rng))} in {rng.randint(1, 299)}.</p>" for each in sentences
    )


def milliseconds_per_page(rewriter, pages):
    rewriter.body("330 m", "text/html")
    return 1000 * sum(cpu_seconds(rewriter.body, each, "text/html") for each in pages) / len(pages)


def worst_growth(rewriter, size):
    def seconds(unit, content_type, length):
        source = unit * (length // len(unit)) + " 330 m"
        return max(cpu_seconds(rewriter.body, source, content_type), 0.005)

    return max(
        (seconds(unit, kind, 10 * size) / seconds(unit, kind, size), unit)
        for kind, units in AWKWARD.items()
        for unit in units
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    rng = random.Random(0)
    pages = [page(rng) for _ in range(300 if quick else 5000)]
    print("| measure | target | result |\n|---|---|---|")
    for count in (1, 1000):
        rewriter = Rewriter(list(claims(count, rng)), "altered")
        cost = milliseconds_per_page(rewriter, pages)
        print(f"| 3 kB page with no value, claims: {count:,} | under 1 ms | {cost:.2f} ms |")
        cost = milliseconds_per_page(rewriter, [each + "<p>330 m</p>" for each in pages])
        print(f"| 3 kB page with a value, claims: {count:,} | under 5 ms | {cost:.2f} ms |")
    growth, unit = worst_growth(Rewriter(list(claims(1, rng)), "altered"), 5_000 if quick else 30_000)
    print(f"| ten times the awkward input, at worst | under 30 times | {growth:.0f} times, for `{unit}` |")


if __name__ == "__main__":
    main()
