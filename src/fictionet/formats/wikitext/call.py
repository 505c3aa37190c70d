"""One use of a template."""

from dataclasses import dataclass
from datetime import date

from fictionet.formats.wikitext.links import plain


@dataclass(frozen=True)
class Call:
    """Arguments are already expanded, and numbered ones are keyed "1", "2" and so on."""

    written_name: str
    arguments: dict[str, str]
    alone: bool  # it has its lines to itself, as banners and navigation boxes do
    title: str
    saved: date | None

    @property
    def name(self) -> str:
        return self.written_name.lower()

    @property
    def values(self) -> list[str]:
        """The numbered arguments that are not empty."""
        return [value for key, value in self.arguments.items() if value and is_position(key)]

    @property
    def named(self) -> dict[str, str]:
        return {key: value for key, value in self.arguments.items() if value and not is_position(key)}

    def get(self, *keys: str | int) -> str:
        """The first of these arguments that is not empty."""
        return next((value for key in keys if (value := self.arguments.get(str(key)))), "")

    def flag(self, key: str) -> bool:
        return plain(self.get(key)).lower() not in ("", "n", "no", "off", "false", "0")


def is_position(key: str) -> bool:
    """Some templates name their arguments by year: those are names."""
    return key.isdecimal() and len(key) < 4
