import datetime
from decimal import Decimal

import pint
import pytest
from babel.dates import format_date, format_time
from babel.numbers import format_currency, format_decimal
from hypothesis import given
from hypothesis import strategies as st

from treesim.data.pairs import Pair
from treesim.differences.difference import DECISIVE
from treesim.text.reading import read_pair
from treesim.text.values.reader import read_values
from treesim.text.values.value import Agreement, agreement

PINT = pint.UnitRegistry(non_int_type=Decimal)


def read(first, second, english=True):
    return read_pair(Pair(first, second), rewrite=True, english=english)


def cases(text):
    return [line.strip().split(" | ") for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("first", "second"),
    cases("""
        Allow 10-15 min. | Allow between ten and fifteen minutes.
        It costs $5-10. | It costs 5 to 10 dollars.
        Half of them left. | 50% of them left.
        Wait an hour. | Wait 60 minutes.
        A 10-year lease | A ten-year lease
        It starts at 5 p.m. | It starts at 17:00.
        We met on Jan. 5th, 2021. | We met on 2021-01-05.
        He came 2nd. | He came second.
        What is 12+4? | What is twelve plus four?
        Stop if x ≥ 3. | Stop if x >= 3.
        Add ½ cup. | Add 0.5 cups.
        It weighs 2 kilos. | It weighs 2,000 g.
        I dont know | I do not know.
        Please recieve teh parcel | Please receive the parcel.
        The colour of the harbour | The color of the harbor
        Grey Aluminium Organiser | Gray Aluminum Organizer
        Winter tyres, analysed | Winter tires, analyzed
        It does 60 kilometres an hour. | It does 60 km/h.
        Press Ctrl+Z in the C++ editor | Press ctrl+z in the c++ editor
        Where is it | Where is it?
        Thanks a lot 😊 | Thanks a lot
        Well done 👍🏽 | Well done 👍
        Rated ⭐⭐⭐ | Rated three stars
        Rated ★★☆☆☆ | Rated ⭐⭐
        It is 5 degrees below zero. | It is -5 degrees.
        It costs 50 cents. | It costs €0.50.
        It costs 50p. | It costs £0.50.
        Add 1-1/2 cups. | Add 1.5 cups.
        Wait 1h 30m. | Wait 90 minutes.
        The timeout is 5m. | The timeout is 5 minutes.
        He is 5 ft 11 in. | He is 71 inches.
        Come at ten past five. | Come at 5:10 pm.
        Come at five thirty pm. | Come at 17:30.
        It is 2/4. | It is 1/2.
        Paid 12.10 today | Paid 12.1 today
        The update adds 0.25 to it. | The update adds 25% to it.
        It lasts 52 weeks. | It lasts a year.
        paris is in france | Paris is in France.
    """),
)
def test_texts_that_differ_only_in_notation(first, second):
    assert read(first, second).same
    assert read(second, first).same


@pytest.mark.parametrize(
    ("first", "second"),
    cases("""
        Bring the desert. | Bring the dessert.
        The wifi is down. | The wife is down.
        Smyth paid. | Smith paid.
        It is hypertonic. | It is hypotonic.
        The file is unsynced. | The file is synced.
        Burn the ethene. | Burn the ethane.
        Set it to 5 mW. | Set it to 5 MW.
        Call `Parse()`. | Call `parse()`.
        Help us | Help US
        You paid. | You paid?
        Payment received | Payment received?
        Check the timbre. | Check the timber.
        Block 192.168.1.0 now. | Block 192.168.1 now.
        I ran 5 km an hour ago. | I ran 5 km/h ago.
        Take 5 mg a day. | Take 5 mg.
        It is 5! | It is 5
        Due 03/05/2024 | Due 05/03/2024
        It is 3.142 | It is 3142
        We won 3-1. | We won 1-3.
        Get version 3.10. | Get version 3.1.
        Section 2.10 | Section 2.1
        Django 3.10 is out. | Django 3.1 is out.
        Pressure is 120/80. | Pressure is 150/100.
        Due on 5/10 | Due on 6/12
        echo ${HOME} | echo ${PATH}
        Use %d here. | Use %s here.
        Use <input type="text"> | Use <input type="password">
        <price>5</price> | <count>5</count>
        It lasts 355 days. | It lasts 1 year.
        Call printf now. | Call print now.
        Call atoi now. | Call atom now.
        x = "5" | x = 5
        Add 1 T sugar. | Add 1 t sugar.
        + quick delivery | - quick delivery
        It does 100 Mbps. | It does 100 MBps.
        about 99999^99 km | 5 miles
        Order 007 | Order 7
        It is 5 USD. | It is 5 CAD.
    """),
)
def test_texts_that_differ_in_more(first, second):
    assert not read(first, second).same


def test_a_rates_amount_is_written_as_the_other_texts():
    pair = read("Take 500 mg a day.", "Take 0.5 g daily.")
    assert pair.first.removesuffix(" a day.") == pair.second.removesuffix(" daily.")


def test_guesses_are_told():
    assert read("Pay by 03/05/2024, pleese.", "Pay by 3 May 2024, please.").notes == (
        '"03/05/2024" can be read in two ways, and was taken as 3 May 2024.',
        '"pleese" was read as "please".',
    )


def test_typos_in_other_languages():
    assert read("Das Fenstre ist geschlosen.", "Das Fenster ist geschlossen.", english=False).same


LOCALES = st.sampled_from(["en", "de", "fr", "en_IN", "de_CH"])


@given(st.integers(0, 10**9 - 1), st.integers(1, 99), LOCALES, LOCALES)
def test_a_sum_is_the_same_in_any_locale(units, cents, here, there):
    first, second = (format_currency(units + cents / 100, "EUR", locale=it) for it in (here, there))
    assert read(f"We owe {first} now.", f"We owe {second} now.").same


@given(st.integers(0, 10**12), st.integers(1, 1000))
def test_a_count_equals_only_itself(count, step):
    grouped = f"We sold {format_decimal(count, locale='en')} units."
    assert read(grouped, f"We sold {count} units.").same
    assert not read(grouped, f"We sold {count + step} units.").same


@given(
    st.datetimes(datetime.datetime(1900, 1, 1), datetime.datetime(2099, 1, 1)),
    st.sampled_from(["en_US", "en_GB"]),
    st.sampled_from(["medium", "long"]),
)
def test_a_moment_is_the_same_in_any_format(moment, locale, length):
    spelt = format_date(moment, length, locale), format_time(moment, "short", locale="en_US")
    assert read(
        "On {} at {} we left.".format(*spelt), f"On {moment:%Y-%m-%d at %H:%M} we left."
    ).same


PIECES = [
    *"0123456789.,:/-%$€ ²½`*<>=&{}\n",
    "one",
    "a ",
    "half",
    "km",
    "pm",
    "May ",
    "v",
    "e",
    "👍",
]
NOISE = st.lists(st.sampled_from([*PIECES, "million", " to ", "İ", "th", "五", "元"])).map("".join)


@given(NOISE, NOISE)
def test_any_two_texts_are_read_alike_in_both_orders(first, second):
    forward, backward = read(first, second), read(second, first)
    assert forward == backward.mirrored()
    assert forward.typed == (first, second)
    assert read(first, first).same


@pytest.mark.parametrize(
    ("first", "second"),
    cases("""
        It is 100 Mb/s. | It is 12.5 MB/s.
        It is 9.8 m/s^2. | It is 9.8 metres per second squared.
        It is 5 mM. | It is 0.005 mol/L.
        It is 2 MJ. | It is 2,000 kJ.
        IT IS 12 KM | It is 12 km
        From one hundred and five to ten. | From 105 to 10.
        Between two hundred and fifty and three hundred. | Between 250 and 300.
        Between five hundred and two thousand came. | Between 500 and 2000 came.
        It was one thousand, nine hundred and six. | It was 1906.
        Check the photosynthisis rate. | Check the photosynthesis rate.
        Add sulphate now. | Add sulfate now.
    """),
)
def test_units_numbers_and_slips_that_are_the_same(first, second):
    pair = read(first, second)
    assert (pair.same, pair.doubts) == (True, ())


@pytest.mark.parametrize(
    ("first", "second"),
    cases("""
        It is 100 Mb/s. | It is 100 MB/s.
        It is 5 mM. | It is 5 mm.
        5 MW | 5 mW
        It is 30 N·m. | It is 30 N/m.
        The child is Bb. | The child is bb.
        Test for CO2 now. | Test for Co2 now.
        CO | Co
        Order more ethanal. | Order more ethanol.
        Call 555-0100 now. | Call 555-0101 now.
        Take 1.250 mg. | Take 1,250 mg.
        Come on 03/05/2024. | Come on 05/03/2024.
    """),
)
def test_look_alikes_that_conflict(first, second, fast):
    why = fast.explain(first, second)
    assert why.score < 4
    assert why.differences[0].kind in DECISIVE


@pytest.mark.parametrize(
    ("first", "second", "doubted"),
    cases("""
        Host stagea is down. | Host stageb is down. | yes
        Resend my contract now. | Resend my contact now. | yes
        Count the osteoblasts. | Count the osteoclasts. | yes
        A visa for Niger? | A visa for Nigeria? | yes
        It is 1.125 now. | It is 1125 now. | yes
        Due on 03/05/2024. | Due on 3 May 2024. | yes
        I forgot my pasword. | I forget my password. | no
        The mitochondria divide. | The mitochondrion divides. | no
        Syrian troops left. | Syria's troops left. | no
        Due on 03/05/2024 at noon. | Due on 03/05/2024. | no
    """),
)
def test_what_stays_in_doubt(first, second, doubted):
    pair = read(first, second)
    assert bool(pair.doubts) == (doubted == "yes")
    assert set(pair.doubts) <= set(pair.notes)
    assert read(second, first).doubts == pair.doubts


@given(st.sampled_from(["J", "W", "V", "A", "Hz", "Pa", "mol"]), st.integers(1, 999), st.data())
def test_prefixes_agree_with_pint(base, figure, data):
    ours, theirs = data.draw(st.permutations(["n", "μ", "m", "k", "M", "G"]))[:2]
    converted = PINT.Quantity(Decimal(figure), ours + base).m_as(theirs + base)
    a, b, c = (
        read_values(text)[0]
        for text in (
            f"{figure} {ours}{base}",
            f"{converted:E} {theirs}{base}",
            f"{figure} {theirs}{base}",
        )
    )
    assert (agreement(a, b), agreement(a, c)) == (Agreement.EQUAL, Agreement.DIFFERENT)
