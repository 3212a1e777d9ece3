import pytest
from hypothesis import given
from hypothesis import strategies as st

from treesim.errors import DataError
from treesim.text.parsing.roles import ROLES, with_roles
from treesim.text.parsing.treebank import Treebank

# Two spaces stand for a tab.
SEA = """\
# sent_id = 1
# text = No vamos al mar.
1  No  no  ADV  _  Polarity=Neg  2  advmod  _  _
2  vamos  ir  VERB  _  _  0  root  _  _
2.1  vamos  ir  VERB  _  _  _  _  2:conj  _
3-4  al  _  _  _  _  _  _  _  _
3  a  a  ADP  _  _  5  case  _  _
4  el  el  DET  _  _  5  det  _  _
5  mar  _  NOUN  _  _  2  obl:arg  _  SpaceAfter=No
6  .  .  PUNCT  _  _  2  punct  _  _

"""
RAIN = """\
1  Llueve  llover  VERB  _  _  0  root  _  _
2  .  .  PUNCT  _  _  1  punct  _  _

"""


@pytest.fixture
def treebank(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "trees.conllu").write_bytes(text.replace("  ", "\t").encode(encoding))
        return Treebank([path])

    return read


def test_the_nodes_are_the_words_and_not_the_tokens_or_empty_nodes(treebank):
    (tree,) = (trees := treebank(SEA)).parse(["No vamos al mar."])
    assert tree.words == ("No", "vamos", "a", "el", "mar", ".")
    assert tree.lemmas == ("no", "ir", "a", "el", "mar", ".")
    assert tree.tags == ("RB", "VB", "IN", "DT", "NN", ".")
    assert tree.heads == (1, -1, 4, 4, 1, 1)
    roles = "negation root grammar determiner prepositional_object grammar"
    assert " ".join(ROLES[role] for role in with_roles(tree)[1]) == roles
    assert trees.written("No vamos al mar.") == ("No", "vamos", "al", "", "mar", ".")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SEA.replace("\n", "\r\n"), "utf-8-sig"),
        (SEA, "utf-16"),
        (SEA.rstrip(), "utf-8"),
        (f"\n\n{RAIN}\n\n\ufeff{SEA}", "utf-8"),
        (SEA.replace("# text = No vamos al mar.\n", ""), "utf-8"),
        (SEA.replace("# text = No vamos al mar.\n", "").replace("SpaceAfter=No", "_"), "utf-8"),
        (SEA.replace("= No vamos al mar.", "= (a gloss)"), "utf-8"),
    ],
)
def test_other_ways_to_save_the_same_tree(treebank, text, encoding):
    plain, other = (
        treebank(*it).parse(["No vamos al mar."])[0] for it in ([SEA], [text, encoding])
    )
    assert (other.words, other.heads, other.relations) == (
        plain.words,
        plain.heads,
        plain.relations,
    )


def test_a_curly_apostrophe_finds_a_straight_one(treebank):
    (tree,) = treebank(RAIN.replace("Llueve", "L'eau")).parse(["L’eau."])
    assert tree.words == ("L'eau", ".")


def test_conllu_plus_names_its_columns(treebank):
    text = "# global.columns = FORM ID HEAD\nNew York  1  2\nsleeps  2  0\n"
    (tree,) = treebank(text).parse(["New York sleeps"])
    assert (tree.words, tree.heads) == (("New York", "sleeps"), (1, -1))


def test_sentences_in_a_row_make_one_tree_under_the_longest(treebank):
    trees = treebank(RAIN + SEA)
    (tree,) = trees.parse(["Llueve. No vamos al mar."])
    assert tree.heads == (3, 0, 3, -1, 6, 6, 3, 3)
    assert (tree.relations[0], tree.relations[3]) == ("parataxis", "ROOT")
    with pytest.raises(DataError, match="no tree"):
        trees.parse(["No vamos al mar. Llueve."])


def test_a_missing_text_is_named_with_the_nearest(treebank):
    wanted = (
        r"'No vamos al bar\.', nor for 1 more\. The nearest is 'No vamos al mar\.' \(.*line 3\)"
    )
    with pytest.raises(DataError, match=wanted):
        treebank(SEA + RAIN).parse(["Llueve.", "No vamos al bar.", "", "Nieva."])


def test_what_had_to_be_chosen_is_said(treebank, caplog):
    other = SEA.replace("2  obl:arg", "0  root")
    (tree,) = treebank(other + SEA).parse(["No vamos al mar."])
    assert tree.heads == (1, -1, 4, 4, 1, 1)
    assert tree.relations[4] == "parataxis"
    assert "several roots: 1" in caplog.text
    assert "another parse: 1" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0  root", "5  root", r"line \d+: the heads above .* form a cycle"),
        ("5  det", "4  det", "line 8: .*cycle"),
        ("5  det", "7  det", "line 8: the HEAD of 'el' is '7'"),
        ("5  det", "_  _", "line 8: .*has been parsed"),
        ("4  el", "5  el", "line 8: the ID is '5' where 4"),
        ("3-4", "3-9", "line 6: the sentence ends"),
        ("3-4", "3-2", "line 6: the range 3-2"),
        ("  det  _  _", " det _ _", "line 8: a word needs 10 columns"),
        ("punct  _  _\n\n", f"punct  _  _\n{RAIN}", "line 11: .*blank line"),
        (SEA, "# only a comment\n", "holds no sentences"),
    ],
)
def test_a_fault_names_its_line(treebank, old, new, message):
    with pytest.raises(DataError, match=message):
        treebank(SEA.replace(old, new))


def test_another_encoding_is_refused(treebank):
    with pytest.raises(DataError, match=r"line 2: this is not UTF-8"):
        treebank(SEA.replace("mar", "café"), "cp1252")


@given(st.integers(1, 6).flatmap(lambda n: st.lists(st.integers(0, n), min_size=n, max_size=n)))
def test_any_heads_give_one_tree_or_are_refused_for_a_cycle(tmp_path_factory, heads):
    def reaches_root(word):
        for _ in heads:
            word = word and heads[word - 1]
        return word == 0

    path = tmp_path_factory.mktemp("heads") / "trees.conllu"
    path.write_text(
        "".join(f"{n}\tw\t_\t_\t_\t_\t{it}\t_\t_\t_\n" for n, it in enumerate(heads, 1))
    )
    if not all(map(reaches_root, range(1, len(heads) + 1))):
        with pytest.raises(DataError, match="cycle"):
            Treebank([path])
        return
    (tree,) = Treebank([path]).parse(["w" * len(heads)])
    assert tree.heads.count(-1) == 1
    assert all(new == old - 1 for new, old in zip(tree.heads, heads, strict=True) if old)
