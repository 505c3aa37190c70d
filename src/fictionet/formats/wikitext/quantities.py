"""Templates for measures, dates and places.

A value is shown once, in the unit that its author typed. Wikipedia adds conversions and ages, but
those would keep the true value on a page whose claim has been rewritten.
"""

import re
from datetime import date

from fictionet.formats.wikitext.call import Call

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_NUMBER = re.compile(r"[-−+]?[\d.,]*\d[\d.,/+e]*")
_RANGES = {
    **dict.fromkeys(("-", "–", "&ndash;"), "–"),
    **dict.fromkeys(("x", "×", "*"), " × "),
    **dict.fromkeys(("+/-", "±"), " ± "),
    **{word + ending: f" {word} " for word in ("to", "and", "or", "by") for ending in ("", "(-)")},
    ",": ", ",
}
_SYMBOLS = {
    "sqmi": "sq mi",
    "sqft": "sq ft",
    "sqyd": "sq yd",
    "sqin": "sq in",
    "sqkm": "km2",
    "sqm": "m2",
    "cuft": "cu ft",
    "cumi": "cu mi",
    "cuyd": "cu yd",
    "cuin": "cu in",
    "cuft/s": "cu ft/s",
    "C": "°C",
    "F": "°F",
    "C-change": "°C",
    "F-change": "°F",
    "kmh": "km/h",
    "acre": "acres",
    "LT": "long tons",
    "ST": "short tons",
    "MT": "t",
    "USgal": "US gal",
    "impgal": "imp gal",
    "PD/km2": "per km2",
    "PD/sqmi": "per sq mi",
    "/km2": "per km2",
    "/sqmi": "per sq mi",
    "oilbbl": "bbl",
}
_SCALES = {"e3": "thousand", "e6": "million", "e9": "billion", "e12": "trillion"}


def grouped(number: str) -> str:
    """52419 is 52,419. Anything but a plain number stays as it is."""
    found = re.fullmatch(r"([-−+]?)([1-9]\d{3,30})(\.\d+)?", number)
    return f"{found[1]}{int(found[2]):,}{found[3] or ''}" if found else number


def unit(code: str) -> str:
    scale = ""
    if found := re.fullmatch(r"(e3|e6|e9|e12)(\D.*)", code):
        scale, code = f"{_SCALES[found[1]]} ", found[2]
    return scale + re.sub(r"(?<=m)([23])\b", r"<sup>\1</sup>", _SYMBOLS.get(code, code))


def convert(call: Call) -> str:
    values = call.values[:20]
    text = grouped(values.pop(0)) if values else ""
    while len(values) > 1 and values[0] in _RANGES:
        text += _RANGES[values.pop(0)] + grouped(values.pop(0))
    if values:
        text += f" {unit(values.pop(0))}"
    # 6|ft|2|in goes on, but in 2413|ft|0 the last number is a precision.
    while (
        len(values) > 1 and _NUMBER.fullmatch(values[0]) and values[1] in ("ft", "in", "lb", "oz", "ch", "yd")
    ):
        text += f" {values.pop(0)} {values.pop(0)}"
    return text


def measure(call: Call) -> str:
    """{{height|ft=6|in=2}}"""
    units = ("m", "cm", "ft", "in", "kg", "st", "lb")
    return " ".join([*call.values, *(f"{value} {key}" for key, value in call.named.items() if key in units)])


def val(call: Call) -> str:
    text = call.get("p") + grouped(call.get(1))
    if error := call.get(2):
        text += (
            error if error.startswith("(") else f" {error} {call.get(3)}" if call.get(3) else f" ± {error}"
        )
    if exponent := call.get("e"):
        text += f"×10<sup>{exponent}</sup>"
    if name := call.get("u", "ul"):
        text += " " + (name if name in ("C", "F") else unit(name))  # here, coulombs and farads
    if per := call.get("up", "upl"):
        text += f"/{unit(per)}"
    return text + call.get("s")


def fraction(call: Call) -> str:
    values = call.values
    if len(values) > 2:
        return f"{values[0]} {values[1]}/{values[2]}"
    return "/".join(["1", *values][-2:])


def _day(parts: list[str], day_first: bool) -> str:
    year, month, day = [*parts, "", "", ""][:3]
    if re.fullmatch(r"0?[1-9]|1[0-2]", month):
        month = MONTHS[int(month) - 1]
    day = day.lstrip("0")
    if day and not day_first:
        return f"{month} {day}, {year}"
    return " ".join(part for part in (day, month, year) if part)


def day(call: Call) -> str:
    """The first date of a template. {{death date and age}} has a second, from which the age comes."""
    parts = call.values or [call.get("year"), call.get("month"), call.get("day")]
    if "year" in call.name or not parts[0].isdecimal():
        return parts[0]
    text = _day(parts[:3], call.flag("df"))
    if call.name in ("start date", "end date") and len(parts) > 4:
        text += ", " + ":".join(part for part in parts[3:6] if part.isdecimal())
    return text


def as_of(call: Call) -> str:
    opening = "Since" if call.flag("since") else "As of"
    opening = "" if call.flag("bare") else opening.lower() if call.flag("lc") else opening
    return call.get("alt") or f"{opening} {_day(call.values, call.get('df').lower() != 'us')}".strip()


def age(call: Call) -> str:
    """Here the age is the sentence's own subject, so it is worked out, as of the page's last edit."""
    numbers = [int(value) for value in call.values if re.fullmatch(r"\d{1,4}", value)]
    try:
        start = date(*numbers[:3])
        end = date(*numbers[3:6]) if len(numbers) > 5 else call.saved
    except (TypeError, ValueError):
        return ""
    if end is None:
        return ""
    return str(end.year - start.year - ((end.month, end.day) < (start.month, start.day)))


def coordinates(call: Call) -> str:
    if call.get("display") in ("title", "t"):
        return ""
    values = [value for value in call.values if ":" not in value][:8]
    if len(values) == 2:
        return ", ".join(values)
    text, marks = "", iter("°′″")
    for value in values:
        if value.upper() in ("N", "S", "E", "W"):
            text, marks = f"{text}{value} ", iter("°′″")
        else:
            text += value + next(marks, "")
    return text.strip()
