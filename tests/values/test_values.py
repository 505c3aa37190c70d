import random

import pytest

from fictionet.values import Match, Wanted, comparable, find_names, find_values, fold, match, read_value, same

SAME = [
    ("330 m", "330-meter"),
    ("330 m", "three hundred and thirty metres"),
    ("330 m", "1,083 ft"),
    ("330 m", "0.33 km"),
    ("330 m", "330\u00a0m"),
    ("330 m", "330米"),
    ("1,280 m", "1 280 metres"),
    ("1,280 m", "1.280 m"),
    ("1,280 m", "1,28 km"),
    ("1,280 m", "one point two eight kilometres"),
    ("1.78 m", "5 ft 10 in"),
    ("45 minutes", "three quarters of an hour"),
    ("45 minutes", "¾ h"),
    ("30 minutes", "half an hour"),
    ("90 minutes", "an hour and a half"),
    ("90 minutes", "1h30m"),
    ("90 minutes", "1½ hours"),
    ("134 minutes", "2:14:00"),
    ("14 days", "a fortnight"),
    ("90 days", "three months"),
    ("30 s", "thirty-second"),
    ("268,021 km²", "103,483 sq mi"),
    ("212 km2", "21,200 hectares"),
    ("100 °C", "212 degrees Fahrenheit"),
    ("-40 °C", "minus forty degrees Fahrenheit"),
    ("$4.2 billion", "US$4.2bn"),
    ("€55", "55 euros"),
    ("£20", "twenty pounds"),
    ("5%", "five per cent"),
    ("2 GB", "2,048 MB"),
    ("48,200", "48.2k"),
    ("3,000,000", "3 × 10⁶"),
    ("24", "two dozen"),
    ("1965", "nineteen sixty-five"),
    ("3rd", "third"),
    ("31 March 1889", "March 31st, 1889"),
    ("31 March 1889", "1889-03-31"),
    ("31 March 1889", "31.03.1889"),
    ("31 March 1889", "thirty-first of March, 1889"),
    ("3 April 2021", "04/03/2021"),
    ("1889", "31 March 1889"),
    ("44 BC", "44 BCE"),
    ("14:30", "2:30 p.m."),
    ("14:30", "half past two in the afternoon"),
    ("12:00", "noon"),
    ("02:30 UTC", "03:30 CET"),
    ("Tuesday", "Tuesdays"),
    ("Jørn Utzon", "JORN UTZON"),
]
DIFFERENT = [
    ("45 minutes", "145 minutes"),
    ("45 minutes", "45 seconds"),
    ("59 minutes", "an hour"),
    ("330 m", "330 ft"),
    ("330 m", "331 m"),
    ("330 m", "330 million"),
    ("330 m", "330 m²"),
    ("1,280 m", "1 km"),
    ("40 °C", "-40 °C"),
    ("€55", "$55"),
    ("1894", "1895"),
    ("12 March 1742", "12 March 1724"),
    ("44 BC", "AD 44"),
    ("02:30", "2:30 pm"),
    ("02:30 UTC", "02:30 CET"),
    ("v1.10.2", "v1.1.2"),
]


@pytest.mark.parametrize(("one", "other"), SAME)
def test_spellings_of_one_value(one, other):
    assert same(read_value(one), read_value(other))


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_values(one, other):
    assert not same(read_value(one), read_value(other))


def test_looser_forms_are_told_from_the_value_itself():
    assert match(read_value("1,300 m"), read_value("1,280 m")) == Match.ROUNDED
    assert match(read_value("1,280 m"), read_value("1,300 m")) == Match.NONE
    assert match(read_value("March 1889"), read_value("31 March 1889")) == Match.PART
    assert comparable(read_value("3 miles"), read_value("5 m"))
    assert not comparable(read_value("3 miles"), read_value("5 kg"))


def test_rates_have_their_period():
    minute, second, other = find_values("600 requests per minute, 10/s, or else 600 requests a second")[:3]
    assert same(minute, second)
    assert not same(minute, other)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("30 or 45 minutes", [("30", "duration"), ("45 minutes", "duration")]),
        ("In 1889, 330 m", [("1889", ""), ("330 m", "length")]),
        ("it put 45 in the table", [("45", "")]),
        ("logs-14, v2.4.1 and 10.0.0.1", []),
        ("it may 3 times", [("3", "")]),
        ("twice a day", [("twice", "")]),
    ],
)
def test_values_in_running_text(text, found):
    assert [(value.text, value.dimension) for value in find_values(text)] == found


def test_names_and_identifiers():
    text = "However, Dr. J. van der Berg of Osprey moved eu-west-1 to v2.4.1. I asked in #on-call."
    found = ["Dr. J. van der Berg", "Osprey", "eu-west-1", "v2.4.1", "#on-call"]
    assert [name.text for name in find_names(text)] == found


def test_a_name_is_known_by_what_sets_it_apart():
    wanted = Wanted(["Edith Marlowe"], ["Henrik Dahl"], "Who found corvanite?")
    assert all(wanted.is_shortened_to(read_value(name)) for name in ("Marlowe", "Dr. E. Marlowe"))
    assert not wanted.is_shortened_to(read_value("James Marlowe"))
    assert list(Wanted(["York"], ["Leeds"]).find_spelled("New York, Yorkshire, york's")) == [(21, 25)]
    assert list(Wanted(["Team Kestrel"], ["Team Hawk"]).find_spelled("Kestrel")) == [(0, 7)]


def in_words(number):
    small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    names = [*small.split(), "sixteen", "seventeen", "eighteen", "nineteen"]
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            rest = number % size
            return f"{in_words(number // size)} {name}" + f" {'and ' * (rest < 100)}{in_words(rest)}" * bool(
                rest
            )
    return (
        names[number]
        if number < 20
        else tens[number // 10 - 2] + f"-{names[number % 10]}" * bool(number % 10)
    )


def test_any_number_reads_back_from_words_and_digits():
    rng = random.Random(1)
    for _ in range(500):
        number = rng.randrange(10 ** rng.randint(1, 9))
        for spelling in (in_words(number), f"{number:,}", str(number), f"{number:,}".replace(",", "\u202f")):
            assert [value.amount for value in find_values(f"It is {spelling} metres long.")] == [number]


def test_any_text_gives_ordered_spans_of_itself():
    pieces = [
        *"0123456789 .,:/-–$%°½²İſKß٣",
        "one",
        "half",
        "and",
        "a",
        "hundred",
        "May",
        "pm",
        "m",
        "e99",
        "th",
    ]
    rng = random.Random(2)
    for _ in range(1500):
        text = rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(1, 12)))
        assert len(fold(text)) == len(text)
        for values in (find_values(text), find_names(text)):
            edges = [edge for value in values for edge in (value.start, value.end)]
            assert edges == sorted(edges), text
            assert all(text[value.start : value.end] == value.text for value in values)
            assert all(same(value, value) for value in values), text


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("Held in late September. First held: 1948.", []),
        ("It closed on 3 May. 1948 was its best year.", ["3 May"]),
        ("Sept. 1, 1948 and 2 Oct. 1950", ["Sept. 1, 1948", "2 Oct. 1950"]),
    ],
)
def test_a_date_does_not_run_on_into_the_next_sentence(text, dates):
    assert [value.text for value in find_values(text) if value.kind == "date"] == dates
