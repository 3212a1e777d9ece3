from fractions import Fraction

import pint
import pytest

from treesim.text.values.reader import read_values
from treesim.text.values.value import Agreement, agreement


def one(text, language="en"):
    (value,) = read_values(text, language)
    return value


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("twenty-one", 21),
        ("two hundred and five", 205),
        ("a hundred and five", 105),
        ("three million two hundred thousand", 3_200_000),
        ("1.5 million", 1_500_000),
        ("half a million", 500_000),
        ("half a dozen", 6),
        ("two dozen", 24),
        ("two and a half", 2.5),
        ("two thirds", Fraction(2, 3)),
        ("three quarters", 0.75),
        ("the twenty-first", 21),
        ("12,500", 12_500),
        ("12 500", 12_500),
        ("1,50,000", 150_000),
        ("1'250.5", 1250.5),
        ("1.250,5", 1250.5),
        ("2.500.000", 2_500_000),
        ("3/4", 0.75),
        ("1 1/2", 1.5),
        ("1½", 1.5),
        (".5", 0.5),
        ("25 per cent", 0.25),
        ("3k", 3000),
        ("10²", 100),
        ("3 × 10^8", 3 * 10**8),
        ("2.5e-1", 0.25),
        ("nineteen eighty-four", 1984),
        ("minus eight", -8),
        ("-8", -8),
    ],
)
def test_numbers_are_read_by_value(text, amount):
    assert one(f"They took {text} of them.").meanings[0].amount == amount


@pytest.mark.parametrize(
    "text",
    ["No one came.", "Take the big one.", "A few million fans", "First, sit.", "They may go."],
)
def test_words_that_only_look_like_values(text):
    assert not read_values(text)


@pytest.mark.parametrize(
    ("written", "in_pint", "base"),
    [
        ("3 miles", "mile", "m"),
        ("3 feet", "ft", "m"),
        ("3kg", "kg", "g"),
        ("3 oz", "oz", "g"),
        ("3 °F", "degF", "degC"),
        ("3 km/h", "kph", "m/s"),
        ("3 miles an hour", "mph", "m/s"),
        ("3 km every second", "km/s", "m/s"),
        ("3 litres", "liter", "liter"),
        ("3 MW", "MW", "W"),
        ("3 mW", "mW", "W"),
        ("3 m²", "m**2", "m**2"),
        ("3 weeks", "week", "s"),
    ],
)
def test_units_convert_as_in_pint(written, in_pint, base):
    expected = pint.get_application_registry().Quantity(3, in_pint).m_as(base)
    assert float(one(written).meanings[0].amount) == pytest.approx(expected)


AGREEMENTS = {
    Agreement.EQUAL: """42 | 42.0; 0.5 | half; $5m | five million dollars; 50 cents | $0.50;
        £40 | 40 GBP; -$5 | $-5; 90 minutes | an hour and a half; 2 hours 30 minutes | 150 min;
        180 °C | 350 °F; 200 °C | 400 °F; 0.25 percentage points | 25 basis points;
        5 business days | five working days; 30 calendar days | 30 days;
        5 days, excluding weekends | 5 weekdays; 10 days (working days) | two working weeks;
        5 miles | 8 km; 98.6 °F | 37 °C; 5 pm | 17:00; 5.30 p.m. | half past five; noon | 12 pm;
        2024-05-03 | May 3rd, 2024; 25/12/2024 | 12/25/2024; 03/05/2024 | 5 March 2024;
        1.000 | 1000; 1.000 | 1; v2.0 | version 2; OPS-12 | ops12; H₂O | H2O; 3.50 | 3.5;
        https://www.example.org/ | example.org; 3.10 kg | 3.1 kg; $3.10 | $3.1; Q3 | third quarter;
        +44 20 7946 0958 | +44-20-7946-0958; 5GB | 5 gigabytes; 1st | first;
        1/3 | 0.33; 2/3 | 66.7%; 1 TB | 1024 GB; 5 °C below zero | -5 °C; Mean 3.10 | 3.1;
        9:00 | 9 am""",
    Agreement.POSSIBLE: """5 | 5 km; 3 May | 3 May 2024; 2024 | May 2024; 3.142 | 3142; at 5 | 5 pm;
        03/05/2024 | 05/03/2024; 1,500 | 1.5; 5/3 | May 3; '90s | 1990s;
        Python 3 | Python 3.11""",
    Agreement.NEAR: "3.14 | 3.1416; about 100 | 104; 1.2 million | 1.23 million",
    Agreement.DIFFERENT: """42 | 43; 3.10 | 3.1; Python 3.12 | Python 3.1; 5 mg | 5 g; 5 | -5;
        $5 | €5; 5 USD | 5 CAD; 5 kroner | 5 dollars; $1.50 | $1.54; 1.5 km | 1550 m; 0.25 | 0.3;
        5 am | 5 pm; 05:00 | 5 pm; 2024-05-03 | 2024-03-05; 03/05/2024 | 4 May 2024; 1.000 | 5;
        1/3 | 0.3; print(x) | print(y); np.sum | np.mean; ls -la | ls -lh; 0x1F | 0x2F;
        180 °C | 375 °F; 180 °C | 185 °C; 37 °C | 100 °F; 5% | 5 percentage points;
        30 days | 30 business days; code 8471.30 | code 8471.3; article 2.20 | article 2.2;
        5 mg a day | 5 mg per hour; 192.168.1.0 | 192.168.1.1;
        over 40 | under 40; a.txt | A.txt; 0042 | 042; 10.0.3.1 | 10.0.1.3; 200 °C | 200 °F;
        12345678901234567890 | 12345678901234567891; 5 Mb | 5 MB; 25% | 0.25%; 10² | 102""",
}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (*case.strip().split(" | "), expected)
        for expected, cases in AGREEMENTS.items()
        for case in cases.split(";")
    ],
)
def test_agreement(first, second, expected):
    assert agreement(one(first), one(second)) is agreement(one(second), one(first)) is expected


@pytest.mark.parametrize(
    ("text", "language", "english"),
    [
        ("dreihundertzwölf Meter", "de", "312 m"),
        ("am 3. März 2021", "de", "2021-03-03"),
        ("um 17 Uhr", "de", "5 pm"),
        ("quatre-vingt-dix euros", "fr", "€90"),
        ("à 17h30", "fr", "5:30 pm"),
        ("2 millones de dólares", "es", "$2m"),
        ("1,5 km", "it", "1500 m"),
        ("5 мая 2020", "ru", "May 5, 2020"),
        ("三万五千元", "zh", "35,000 yuan"),
        ("3万5千元", "zh", "35,000 yuan"),
        ("بـ62.6 مليون دولار", "ar", "$62.6m"),
        ("à 17 h 30", "fr", "5:30 pm"),
        ("1億円", "ja", "100 million yen"),
        ("2 миллиона", "ru", "2 million"),
        ("um 8 Uhr abends", "de", "8 pm"),
        ("um 3:00 am Bahnhof", "de", "3 pm"),
        ("2024年5月3日", "ja", "3 May 2024"),
    ],
)
def test_other_languages(text, language, english):
    assert agreement(one(text, language), one(english)) is Agreement.EQUAL


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("5-6 million", [5_000_000, 6_000_000]),
        ("between 2 and 3 km", [2000, 3000]),
        ("rose 5% to $40 million", [Fraction(1, 20), 40_000_000]),
        ("2,3,5", [2, 3, 5]),
        ("100 200 300", [100, 200, 300]),
        ("15 - 6", [15, "-", 6]),
        ("i<=n", ["<="]),
        ("3 pies in 2020 an earthquake", [3, 2020]),
    ],
)
def test_several_values(text, amounts):
    assert [each.meanings[0].amount for each in read_values(text)] == amounts


@pytest.mark.parametrize(
    ("written", "same", "other"),
    [
        ("5 Nm", "5 N·m", "5 nm"),
        ("8 Tb", "1 TB", "8 TB"),
        ("1 M", "1000 mM", "1 mM"),
        ("500 GiB", "512000 MiB", "500 GB"),
        ("100 nF", "0.1 μF", "100 pF"),
        ("6'", "72 inches", '6"'),
        ("5'11\"", "5 ft 11 in", "5′2′′"),
        ("180°", "3.14 radians", "180 radians"),
    ],
)
def test_units_that_look_alike_are_other_values(written, same, other):
    assert agreement(one(written), one(same)) is Agreement.EQUAL
    assert agreement(one(written), one(other)) is Agreement.DIFFERENT


@pytest.mark.parametrize("text", ['Take "Route 66" west', "He's on 'line 6' now", "at 51° 30' N"])
def test_a_closing_quote_is_no_foot_or_inch(text):
    assert read_values(text)[-1].bare
