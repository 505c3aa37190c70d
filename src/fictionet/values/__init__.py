"""Read numbers, units, dates, times and names in text, and say when two spellings are one value."""

from fictionet.values.compare import Match, comparable, match, same
from fictionet.values.names import find_names
from fictionet.values.scan import find_values, read_value
from fictionet.values.value import Value
from fictionet.values.wanted import Wanted
from fictionet.values.words import fold, stems

__all__ = [
    "Match", "Value", "Wanted", "comparable", "find_names", "find_values", "fold", "match", "read_value",
    "same", "stems",
]  # fmt: skip
