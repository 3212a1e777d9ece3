import csv
import random
from dataclasses import replace

import pytest

from treesim.data.benchmarks.catalogue import load_benchmark
from treesim.data.pairs import STS_SCALE, Dataset, Pair, Source
from treesim.errors import DataError
from treesim.features.family import build_family
from treesim.training.languages import require_language

ENGLISH = load_benchmark("sample").train[:40]
GERMAN = [
    "Der Zug nach Hamburg hat heute zwanzig Minuten Verspätung.",
    "Meine Schwester kocht am Abend eine Suppe.",
    "Die Kinder spielen im Garten mit dem Hund.",
    "Wir haben die Rechnung gestern bezahlt.",
]
FOREIGN = {
    "de": GERMAN,
    "de labels": ["Passwort vergessen", "Datei öffnen", "Einstellungen speichern", "Konto löschen"],
    "de capitals": [text.upper() for text in GERMAN],
    "fr": ["Le facteur apporte une lettre à ma voisine.", "Nous avons perdu les clés du garage."],
    "pl": ["Pociąg do Krakowa odjeżdża o ósmej rano.", "Moja siostra gotuje wieczorem zupę."],
    "ru": ["Поезд опаздывает на двадцать минут.", "Дети играют в саду с собакой."],
    "zh": ["火车晚点了二十分钟。", "孩子们在花园里和狗玩。"],
}
NAMES = [
    *("Jürgen Müller", "Nguyen Van Thanh", "François Lefèvre", "Giuseppe Rossi", "São Paulo"),
    *("Zbigniew Brzezinski", "Mehmet Yılmaz", "Akira Kurosawa", "Chinua Achebe", "Reykjavík"),
]
PARSING = {"differences": build_family({"kind": "differences", "similarity": "vectors"}, "small")}


def pairs_of(texts, count=40):
    random_ = random.Random(0)
    return [Pair(*random_.choices(texts, k=2), n % 6) for n in range(count)]


def check(train, families=PARSING, **others):
    require_language(Dataset("file", STS_SCALE, train, **others), families)


@pytest.mark.parametrize("name", FOREIGN)
def test_another_language_is_named(name):
    with pytest.raises(DataError, match=f"training pairs are in another.*'{name[:2]}'"):
        check(pairs_of(FOREIGN[name]))


def test_one_side_split_or_source_is_enough():
    german = pairs_of(GERMAN, 8)
    with pytest.raises(DataError, match="100% of the second texts of the training"):
        check([replace(pair, second=GERMAN[n % 4]) for n, pair in enumerate(ENGLISH)])
    with pytest.raises(DataError, match="of the test pairs"):
        check(ENGLISH, test=german)
    added = [replace(pair, subset="mine") for pair in german]
    with pytest.raises(DataError, match="of the source mine"):
        check([*ENGLISH, *added], sources={"mine": Source()})
    with pytest.raises(DataError, match=r"(4\d|50)% of"):
        check([*ENGLISH, *pairs_of([text for each in FOREIGN.values() for text in each])])


def test_english_may_hold_names_numbers_and_a_few_foreign_rows():
    check([*ENGLISH, *pairs_of(GERMAN, 6)])
    check([replace(pair, first=name) for pair, name in zip(ENGLISH, NAMES, strict=False)])
    check(pairs_of([f"{a} wrote a letter to {b}." for a in NAMES for b in NAMES]))
    check(pairs_of(["42", "3.5 km", "1945", "£12.99", "10:30"]))


def test_a_recipe_that_does_not_parse_takes_any_language():
    unparsed = {"kind": "conflicts", "parse": False}, {"kind": "form"}
    check(pairs_of(GERMAN), {each["kind"]: build_family(each) for each in unparsed})


def test_the_command_stops_before_it_trains_and_its_remedy_works(train, tmp_path, no_plots):
    texts = [f"{text[:-1]}, sagt Zeuge {n}." for n in range(10) for text in GERMAN]
    with (tmp_path / "de.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(pair.first, pair.second, pair.gold) for pair in pairs_of(texts)]
        csv.writer(file).writerows([("sentence1", "sentence2", "score"), *rows])
    run = tmp_path / "run", "model=treelstm", "data=file", f"data.train={tmp_path / 'de.csv'}"
    with pytest.raises(SystemExit, match=r"parses English.*'de'.*multilingual.*\+check_language"):
        train(*run)
    assert not (tmp_path / "run" / "config.yaml").exists()
    metrics = train(*run, "+check_language=false")
    assert train(*run, "resume=true") == metrics
