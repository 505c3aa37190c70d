"""What each question is about, so that a value beside its subject can be told from a coincidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from fictionet.values import find_names, stems
from fictionet.world.model import Claim


def subject_query(question: str) -> str:
    """A search for the pages that name a question's subject."""
    return " ".join(f'"{name.text}"' for name in find_names(question)) or question


class Subjects:
    """A question's subject is its proper names; if it has none, most of its words."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._claims: dict[str, list[str]] = defaultdict(list)  # by word
        self._needed: dict[str, int] = {}
        for claim in claims:
            names = stems(" ".join(name.text for name in find_names(claim.question or "")))
            words = names or stems(claim.question or "")
            self._needed[claim.name] = min(len(names), 2) or max(2, len(words) * 2 // 3 + 1)
            for word in words:
                self._claims[word].append(claim.name)

    def named_in(self, text: str) -> set[str]:
        counts = Counter(name for word in stems(text) for name in self._claims.get(word, ()))
        return {name for name, count in counts.items() if count >= self._needed[name]}
