"""Training with a user's spaCy pipeline, word vectors and CoNLL-U trees."""

import json
import random
import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest
import spacy
from spacy.training import Example
from spacy.vectors import Vectors

import treesim
from treesim.resources.own_pipelines import choose_pipeline
from treesim.text.parsing.parser import Parser
from treesim.text.vectors.lookup import pipeline_vectors
from treesim.training.recipes.pipelines import build_families, pipeline_notes

pytestmark = pytest.mark.usefixtures("no_plots")

SLOTS = ["perro", "gato", "niño"], ["viene", "sale", "huye"], ["parque", "río", "bosque"]
SENTENCES = list(product(*SLOTS))
WORDS = ["el", "del", "de", ".", *(word for slot in SLOTS for word in slot)]
NEW = ("El perro viene del río.", "El gato viene del río.")
ONE = "model.features.treelstm.ensemble=1"
NO_PIPELINE = ["model.vectors=random", "data.languages=[es,es]"]


def text_of(words):
    return "El {} {} del {}.".format(*words)


def write_trees(path, flat=False):
    """With `flat`, every word hangs from the verb."""
    with path.open("w", encoding="utf-8") as file:
        for who, does, place in SENTENCES:
            rows = [(1, "El", 2, "det"), (2, who, 3, "nsubj"), (3, does, 0, "root")]
            rows += [("4-5", "del", "_", "_"), (4, "de", 6, "case"), (5, "el", 6, "det")]
            for number, word, head, label in [*rows, (6, place, 3, "obl"), (7, ".", 3, "punct")]:
                head = 3 if flat and head in (2, 6) else head
                print(number, word, *"____", head, label, *"__", sep="\t", file=file)
            print(file=file)
    return path


def build_pipeline(folder):
    spacy.util.fix_random_seed(0)
    pipeline = spacy.blank("es")
    encoder = {"width": 16, "depth": 1, "embed_size": 200}
    pipeline.add_pipe("parser", config={"min_action_freq": 1, "model": {"tok2vec": encoder}})
    tree = {"heads": [1, 2, 2, 4, 2, 2], "deps": ["det", "nsubj", "ROOT", "case", "obl", "punct"]}
    examples = [Example.from_dict(pipeline.make_doc(text_of(it)), tree) for it in SENTENCES]
    optimiser = pipeline.initialize(lambda: examples)
    for _ in range(25):
        pipeline.update(examples[::3], sgd=optimiser)
    for word, row in zip(WORDS, np.random.default_rng(0).normal(size=(99, 12)), strict=False):
        pipeline.vocab.set_vector(word, row.astype(np.float32))
    pipeline.to_disk(folder)
    return folder


@pytest.fixture(scope="module")
def spanish(tmp_path_factory):
    return build_pipeline(tmp_path_factory.mktemp("spanish"))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    pairs = [(a, b) for a, b in product(SENTENCES, repeat=2) if a < b]
    random.Random(0).shuffle(pairs)
    rows = [(text_of(a), text_of(b), 2 * len({*a} & {*b})) for a, b in pairs]
    for split, part in ("train", rows[:120]), ("val", rows[120:140]), ("test", rows[140:170]):
        pd.DataFrame(part, columns=["a", "b", "score"]).to_csv(folder / f"{split}.csv", index=False)
    return ["data=file", *(f"data.{it}={folder / it}.csv" for it in ("train", "val", "test"))]


@pytest.fixture(scope="module")
def trees(tmp_path_factory):
    return write_trees(tmp_path_factory.mktemp("trees") / "parses.conllu")


@pytest.fixture(scope="module")
def parsed_run(train, files, spanish, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parsed")
    own = shutil.copytree(spanish, folder / "pipeline")
    longer = "model.features.treelstm.network.max_epochs=12"
    train(folder / "run", "model=treelstm_aligned", *files, f"model.pipeline={own}", ONE, longer)
    return folder / "run"


@pytest.fixture(scope="module")
def given_run(train, files, trees, tmp_path_factory):
    folder = tmp_path_factory.mktemp("given")
    train(folder, "model=treelstm_aligned", *files, f"data.trees={trees}", *NO_PIPELINE, ONE)
    return folder


def predictions(folder):
    return pd.read_csv(folder / "predictions.tsv", sep="\t")


def scores_again(folder, **options):
    table = predictions(folder)
    scores = treesim.load(folder, **options).score(table[["first", "second"]])
    return scores == pytest.approx(table.predicted.to_numpy(), abs=1e-4)


def test_a_pipeline_gives_spacys_own_trees_and_vectors(spanish):
    pipeline, reference = choose_pipeline(str(spanish), None, None, "es"), spacy.load(spanish)
    (tree,), document = Parser(True, True, pipeline=pipeline).parse(NEW[:1]), reference(NEW[0])
    assert tree.heads == tuple(-1 if it.head == it else it.head.i for it in document)
    assert tree.relations == tuple(it.dep_ for it in document)
    assert (tree.lemmas, tree.entities) == (tree.words, None)
    assert pipeline_vectors(pipeline).embed(["río"])[0] == pytest.approx(document[4].vector)


def test_an_installed_pipeline_is_found_by_name(spanish, tmp_path, monkeypatch):
    shutil.copytree(spanish, tmp_path / "es_tiny" / "es_pipeline-0.0.0")
    shutil.copy(spanish / "meta.json", tmp_path / "es_tiny")
    (tmp_path / "es_tiny/__init__.py").write_text(
        "from spacy.util import load_model_from_init_py\n"
        "load = lambda **overrides: load_model_from_init_py(__file__, **overrides)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    named, placed = (choose_pipeline(it, None, None, "es") for it in ("es_tiny", str(spanish)))
    assert (named.name, named.identity) == ("es_tiny", placed.identity)
    assert Parser(pipeline=named).parse(NEW) == Parser(pipeline=placed).parse(NEW)


def test_floret_and_file_vectors_are_read(tmp_path):
    pipeline = spacy.blank("fi")
    table = np.random.default_rng(0).normal(size=(50, 4)).astype(np.float32)
    settings = {"mode": "floret", "minn": 2, "maxn": 3, "hash_count": 2}
    pipeline.vocab.vectors = Vectors(strings=pipeline.vocab.strings, data=table, **settings)
    pipeline.to_disk(tmp_path)
    floret = pipeline_vectors(choose_pipeline(str(tmp_path), None, None, "fi"))
    assert floret.embed(["talossa"])[0] == pytest.approx(pipeline.vocab["talossa"].vector)
    (path := tmp_path / "words.vec").write_text("2 3\nja 1 2 3\ntalo 4 5 6\n")
    listed = pipeline_vectors(choose_pipeline(str(tmp_path), str(path), None, "fi"))
    assert listed.embed(["Talo"]).tolist() == [[4, 5, 6]]


def test_a_model_keeps_its_pipeline_and_language(command, parsed_run, files, tmp_path):
    assert json.loads((parsed_run / "metrics.json").read_text())["test"]["pearson"] > 0.8
    assert scores_again(parsed_run)
    explanation = treesim.load(parsed_run).explain(*NEW)
    assert explanation.flags == []
    assert explanation.relations[0][1] == "nsubj"
    command("evaluate", f"checkpoint={parsed_run}", *files, f"output_dir={tmp_path}")
    assert np.allclose(
        predictions(tmp_path).predicted, predictions(parsed_run).predicted, atol=1e-4
    )


def test_a_changed_pipeline_is_refused_and_a_copy_accepted(parsed_run, spanish, monkeypatch):
    weights = parsed_run.parent / "pipeline/parser/model"
    weights.write_bytes(weights.read_bytes() + b" ")
    try:
        with pytest.raises(treesim.TreesimError, match=r"trained with .*es_pipeline.* is now"):
            treesim.load(parsed_run)
        monkeypatch.setenv("TREESIM_PIPELINE", str(spanish))
        assert scores_again(parsed_run)
    finally:
        shutil.copy(spanish / "parser/model", weights)


def test_a_model_of_given_trees_scores_only_with_trees(given_run, trees, parsed_run, tmp_path):
    assert scores_again(given_run, trees=trees)
    assert not scores_again(given_run, trees=write_trees(tmp_path / "flat.conllu", flat=True))
    with pytest.raises(treesim.TreesimError, match="learned from CoNLL-U trees"):
        treesim.load(given_run).score([NEW])
    with pytest.raises(treesim.TreesimError, match=r"no tree .* 'Un pez nada'"):
        treesim.load(given_run, trees=trees).score([(NEW[0], "Un pez nada")])
    with pytest.raises(treesim.TreesimError, match="did not learn from CoNLL-U"):
        treesim.load(parsed_run, trees=trees)


def test_a_multiword_token_is_shown_as_typed(command, given_run, trees, tmp_path):
    explanation = treesim.load(given_run, trees=trees).explain(*NEW)
    assert explanation.tokens[0] == ("El", "perro", "viene", "del", "río", ".")
    assert explanation.heads[0] == (1, 2, -1, 4, 2, 2)
    page = tmp_path / "pair.html"
    command("compare", *NEW, "--model", given_run, "--trees", trees, "--html", page)
    assert "subject" in page.read_text(encoding="utf-8")


def test_each_evaluated_model_gets_the_trees_that_it_learned_from(
    command, given_run, parsed_run, files, trees, tmp_path
):
    both = f"checkpoint=[{given_run},{parsed_run}]"
    command("evaluate", both, *files, f"data.trees={trees}", f"output_dir={tmp_path}")
    for job, run in ("0", given_run), ("1", parsed_run):
        assert np.allclose(
            predictions(tmp_path / job).predicted, predictions(run).predicted, 0, 1e-4
        )
    assert "data.trees was not used" in (tmp_path / "1/metrics.json").read_text()


def test_caches_and_resuming_follow_the_contents_of_the_trees(command, files, tmp_path, capsys):
    def train(name, *more):
        recipe = "model=dls2014", "learner=ridge", *NO_PIPELINE, f"data.trees={path}"
        command("train", *recipe, *files, f"output_dir={tmp_path / name}", *more)
        return capsys.readouterr().err

    path = write_trees(tmp_path / "trees.conllu")
    assert "alignment: fitting" in train("first")
    assert "already finished" in train("first", "resume=true")
    assert "alignment: already fitted" in train("second")
    write_trees(path, flat=True)
    with pytest.raises(SystemExit, match=r"contents of data\.trees changed"):
        train("first", "resume=true")
    assert "alignment: fitting" in train("third")


def test_texts_are_not_cleaned_away_from_their_trees(given_run, tmp_path):
    rows = [("1", "“SÍ”", "0"), (), ("1", "<b>no</b>", "0")]
    path = tmp_path / "marked.conllu"
    lines = ["# global.columns = ID FORM HEAD", *map("\t".join, rows)]
    path.write_text("\n".join(lines), encoding="utf-8")
    explanation = treesim.load(given_run, trees=path).explain("“SÍ”", "<b>no</b>")
    assert explanation.tokens == (("“SÍ”",), ("<b>no</b>",))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model.pipeline=es_absent", "python -m spacy download es_absent"),
        ("model.pipeline={blank}", "has no parser"),
        ("model.pipeline={blank} data.trees={trees}", "no word vectors.*model.vectors"),
        ("model.pipeline={spanish} model.vectors=absent.vec", "no vector file"),
        ("model.pipeline={spanish} data=sample", "parses 'es', and a pair is in 'en'"),
        ("model.pipeline={spanish} +model.edits.count=5", "edits.count=0"),
        ("model.pipeline={spanish} data.trees={trees} +model.rewrite=true", "rewrite=false"),
        ("data.trees={trees}", "is for English.*model.vectors.*model.pipeline"),
        ("data.trees={trees} data=sample", "no tree in .* for the text"),
        ("data.trees=absent.conllu", "absent.conllu does not exist"),
    ],
)
def test_a_fault_is_one_message(train, files, spanish, trees, tmp_path, arguments, message):
    spacy.blank("es").to_disk(tmp_path / "blank")
    given = arguments.format(spanish=spanish, trees=trees, blank=tmp_path / "blank").split()
    with pytest.raises(SystemExit, match=f"^error: .*{message}"):
        train(
            tmp_path / "run", "model=treelstm", *([] if "data=sample" in given else files), *given
        )


def test_foreign_trees_without_vectors_are_told_what_they_need(train, files, trees, tmp_path):
    settings = "model=treelstm", "model.pipeline=small", *files, f"data.trees={trees}"
    with pytest.raises(SystemExit, match=r"is for English.*model\.vectors"):
        train(tmp_path / "run", *settings, "data.languages=[es,es]")


@pytest.mark.parametrize("links", [True, False])
def test_ppdb_is_mentioned_only_if_words_are_aligned(trees, links):
    network = {"aligned": True, "links": links, "marks": False}
    pipeline = choose_pipeline(None, "random", trees, "es")
    families = build_families(
        {}, {"net": {"kind": "treelstm", "similarity": "vectors", "network": network}}, pipeline
    )
    assert any("PPDB" in note for note in pipeline_notes(families)) == links
