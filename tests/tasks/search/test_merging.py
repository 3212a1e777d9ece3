"""No merge rests on a doubt, and flags reach every output of a search."""

import csv
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import treesim
from treesim.data.pairs import UNIT_SCALE
from treesim.learners.recalibration import yes_no_calibration
from treesim.runtime import parallel
from treesim.tasks.batches import Scored
from treesim.tasks.search import merging
from treesim.tasks.search.dedupe import Grouping

LOOK_ALIKES = [
    ("The server hostab is down.", "The server hostbb is down."),
    ("Move my booking to 03/05/2024.", "Move my booking to 5 March 2024."),
    ("Take 1.250 mg daily.", "Take 1,250 mg daily."),
]
HOST_A, HOST_B = LOOK_ALIKES[0]
TYPO = "I forgot my password.", "I forgot my pasword."


def write(name, texts):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text"], *([text] for text in texts)])
    return name


def rows(name="out.csv"):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("rewrite", [True, False])
@pytest.mark.parametrize("threshold", [0, 2.5, 4, 5])
def test_no_group_holds_a_pair_with_doubts(fast, rewrite, threshold):
    texts = ["The server is down.", *(text for pair in LOOK_ALIKES for text in pair)]
    texts += [HOST_B, HOST_B.replace(" ", "\n"), f" {HOST_A}"]
    assert all(merging.doubts_about(fast, *pair, threshold) for pair in LOOK_ALIKES)
    groups = treesim.dedupe(texts, model=replace(fast, rewrite=rewrite), threshold=threshold)
    assert sorted(row for group in groups for row in group.members) == list(range(len(texts)))
    for group in groups:
        pairs = combinations((texts[it] for it in group.members), 2)
        assert not any(merging.doubts_about(fast, *pair, threshold) for pair in pairs)
    assert any({2, 7, 8} <= set(group.members) for group in groups)


def test_a_look_alike_is_found_among_the_many_members_of_a_group(fast):
    fillers = [f"The server is down{'!' * count}" for count in range(3 * merging.FELLOWS)]
    texts = [*fillers[:12], HOST_A, *fillers[12:], HOST_B]
    whole, apart = treesim.dedupe(texts, model=fast, threshold=3.7)  # one more word may join
    assert (len(whole.members), apart.members) == (len(texts) - 1, (len(texts) - 1,))
    assert HOST_A in apart.near_match.doubts[0]


def test_the_groups_are_the_same_on_any_number_of_cores(fast, monkeypatch):
    texts = ["The server is down.", *(text for pair in LOOK_ALIKES for text in pair), *TYPO]
    texts += [text for pair in DUPLICATES.splitlines() for text in pair.split("|")]
    texts += [HOST_B, HOST_B.replace(" ", "\n"), f" {HOST_A}", TYPO[1]]
    monkeypatch.setattr(parallel, "_can_fork", lambda: True)
    monkeypatch.setattr(merging, "_SHARE", 1)
    found = []
    for count in 1, 3:
        monkeypatch.setattr(parallel, "cores", lambda count=count: count)
        found.append(treesim.dedupe(texts, model=fast, threshold=3.5))
    assert found[0] == found[1]


def test_a_tie_under_the_threshold_has_its_doubts_for_the_page(fast):
    ties = [None, merging.Tie(0, Scored(3)), None, merging.Tie(2, Scored(3))]
    found = merging.vetted_below([HOST_A, HOST_B, *TYPO], ties, fast, 4)
    assert [it and bool(it.scored.doubts) for it in found] == [None, True, None, False]


def test_a_group_names_its_near_match_and_its_members_flags(fast):
    groups = treesim.dedupe([HOST_A, HOST_B, *TYPO], model=fast)
    assert [group.members for group in groups] == [(0,), (1,), (2, 3)]
    near = groups[1].near_match
    assert (near.index, near.text, near.doubts) == (
        0,
        HOST_A,
        merging.doubts_about(fast, HOST_A, HOST_B, 4),
    )
    assert near.score == pytest.approx(fast.score([(HOST_A, HOST_B)])[0])
    assert groups[0].near_match is groups[2].near_match is None
    assert groups[2].flags == ((), tuple(fast.explain(*TYPO).flags)) != ((), ())


def test_the_command_says_what_it_held_back(command, capsys):
    write("in.csv", [HOST_A, HOST_B, *TYPO])
    command("dedupe", "in.csv", "--model", "fast", "-o", "out.csv")
    assert [row["is_representative"] for row in rows()] == ["yes", "yes", "yes", "no"]
    first, held, _, merged = (row["flags"] for row in rows())
    assert not first
    assert held.startswith(f'Not merged with "{HOST_A}" in line 2')
    assert "pasword" in merged
    printed = capsys.readouterr().err
    assert held in printed
    assert merged in printed


def test_a_row_joins_the_indexed_row_that_is_beyond_doubt(command):
    for indexed, in_index in ([HOST_A], "no"), ([HOST_A, f"Please, {HOST_B}"], "yes"):
        command("index", write("old.csv", indexed), "-o", "index", "--model", "fast")
        write("new.csv", [HOST_B, HOST_B])
        command("dedupe", "new.csv", "--index", "index", "-o", "out.csv")
        assert [(row["group"], row["in_index"]) for row in rows()] == [("1", in_index)] * 2
        assert HOST_A not in [row["match_text"] for row in rows()]
        assert ("in the index" in rows()[0].get("flags", "")) == (in_index == "no")


def test_a_match_has_the_flags_of_its_pair(command, fast, capsys):
    flags = fast.explain(*TYPO).flags
    ((match,),) = treesim.rank(TYPO[:1], TYPO[1:], model=fast)
    assert list(match.flags) == flags != []
    files = write("queries.csv", TYPO[:1]), write("collection.csv", TYPO[1:])
    command("rank", *files, "--model", "fast", "-o", "out.csv")
    assert rows()[0]["flags"] == " ".join(flags)
    assert flags[0] in capsys.readouterr().err


VARIANTS = """Torque 5 Nm|Torque 5 nm
Storage 1 TB|Storage 1 Tb
Add 1 M HCl|Add 1 mM HCl
The dose is 5 mg/kg|The dose is 5 mg
Garden hose 6'|Garden hose 6"
Disk of 500 GB|Disk of 500 GiB
Duracell AA batteries|Duracell AAA batteries
Galaxy S24 case|Galaxy S24+ case
HP 305 black ink|HP 305XL black ink
Export to .xls is broken|Export to .xlsx is broken
Guitar tuned to Eb|Guitar tuned to E
Balance (500)|Balance 500
y = sin x|y = -sin x
Blood type O+|Blood type O-
Apple iPhone 15|Apple iPhone 15 Pro Max
Metformin 500 mg tablets|Tablets of Metformin ER, 500 mg
Coffee beans 1kg|Decaf coffee beans 1kg
USB-C to USB-C cable|USB-A to USB-C cable
Transfer from savings to checking failed|Transfer from checking to savings failed
2 x 500 ml bottles|500 x 2 ml bottles
Nightly backup failed on staging|Nightly backup failed on production
Nightly backup failed|Nightly backup failed on staging
Cannot sign in|Cannot sign up
Pay the invoice by Friday|Pay the invoice on Friday
Bring a badge and a key|Bring a badge or a key
Schraube M6 verzinkt|Schraube M6 verzinkt kurz"""
DUPLICATES = """Coca-Cola 330ml can|Coca Cola 330 ml can
SANDISK ULTRA 64GB MICROSD|SanDisk Ultra 64GB microSD
Can't login to Outlook|Cannot log in to Outlook
Wifi keeps dropping|Wi-Fi keeps dropping
The app crashes at startup|The app crashes on startup
Navy colour sofa|Navy color sofa
Garden hose 6'|Garden hose 6 ft
RE: FW: Calendar invites are not arriving|Calendar invites are not arriving
Hi, please reset my password. Thanks!|Reset my password.
Where can I buy a ticket?|Where can I purchase tickets?
Invoices and receipts are missing|Receipts and invoices are missing
How do I get rid of my old account?|What should I do to get rid of my old account for good?"""


@pytest.mark.parametrize("pair", VARIANTS.splitlines())
def test_one_detail_keeps_two_texts_apart_whatever_they_score(fast, pair):
    for texts in pair.split("|"), pair.split("|")[::-1]:
        assert merging.doubts_about(fast, *texts, 4)
    assert len(treesim.dedupe(texts, model=fast)) == 2


def test_a_lower_threshold_forgives_a_word_but_no_code(fast):
    texts = ["Coffee beans 1kg", "Decaf coffee beans 1kg", "AA batteries", "AAA batteries"]
    groups = treesim.dedupe(texts, model=fast, threshold=3.5)
    assert [it.members for it in groups] == [(0, 1), (2,), (3,)]


@pytest.mark.parametrize("pair", DUPLICATES.splitlines())
def test_form_spelling_courtesies_and_rewording_are_no_such_detail(fast, pair):
    assert len(treesim.dedupe(pair.split("|"), model=fast)) == 1


def test_a_variant_leads_a_group_of_its_own(command, fast):
    plain, decaf = "Coffee beans from Brazil 1kg", "Decaf coffee beans from Brazil 1kg"
    texts = [
        plain,
        "Decaf coffee beans from Brazil, 1 kg",
        decaf,
        "coffee beans from Brazil 1000 g",
    ]
    assert [it.members for it in treesim.dedupe(texts, model=fast)] == [(0, 3), (1, 2)]
    command("index", write("old.csv", [plain]), "-o", "index", "--model", "fast")
    command("dedupe", write("new.csv", texts[1:]), "--index", "index", "-o", "out.csv")
    assert [(row["group"], row["in_index"]) for row in rows()] == [
        *[("1", "no")] * 2,
        ("2", "yes"),
    ]
    assert 'Only one of the texts has "Decaf"' in rows()[0]["flags"]


def test_a_probability_merges_only_from_a_half_unless_asked(fast):
    raw, labels = np.array([1.0, 2, 3, 4, 4.5, 5]), np.array([0.0, 0, 1, 0, 1, 1])
    model = replace(fast.model, scale=UNIT_SCALE, calibration=yes_no_calibration(raw, labels))
    adapted = replace(fast, model=model, cutoff=0.27)
    assert Grouping(None, None).threshold_for(adapted) == 0.5
    assert Grouping(0.27, None).threshold_for(adapted) == 0.27
    assert Grouping(None, None).threshold_for(replace(adapted, cutoff=0.8)) == 0.8
    assert Grouping(None, None).threshold_for(replace(fast, cutoff=0.27)) == 0.27
