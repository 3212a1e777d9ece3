import pytest
import spacy

from treesim.errors import DataError, ResourceError
from treesim.text.parsing import parser as parser_module
from treesim.text.parsing import spacy_pipeline
from treesim.text.parsing.cache import ParseCache
from treesim.text.parsing.parser import Parser, parser_version


@pytest.fixture
def parsed_texts(monkeypatch, no_data):
    """Every text that reaches spaCy."""
    texts, annotate = [], Parser._annotate

    def record(self, inputs):
        texts.extend(inputs)
        return annotate(self, inputs)

    monkeypatch.setattr(Parser, "_annotate", record)
    return texts


def test_a_real_dependency_parse():
    (sentence,) = Parser().parse(["The dog chased a cat."])
    assert sentence.lemmas == ("the", "dog", "chase", "a", "cat", ".")
    assert sentence.heads == (1, 2, -1, 4, 2, 2)
    assert sentence.relations == ("det", "nsubj", "ROOT", "det", "dobj", "punct")


def test_several_sentences_join_into_one_tree():
    (sentence,) = Parser().parse(["It rained. We all stayed at home that day. Nobody minded."])
    root = sentence.words.index("stayed")
    assert [index for index, head in enumerate(sentence.heads) if head == -1] == [root]
    assert sentence.heads[sentence.words.index("rained")] == root
    assert sentence.heads[sentence.words.index("minded")] == root


def test_each_distinct_sentence_is_parsed_once(parsed_texts):
    first = Parser(cache=True).parse(["A cat sat.", " A  cat sat.\n", "", "Dogs bark."])
    again = Parser(cache=True).parse(["Dogs bark.", "A cat sat.", ""])
    assert parsed_texts == ["A cat sat.", "", "Dogs bark."]
    assert again == [first[3], first[0], first[2]]


def test_another_parser_version_does_not_read_the_cache(parsed_texts, monkeypatch):
    Parser(cache=True).parse(["A cat sat."])
    monkeypatch.setattr(parser_module, "parser_version", lambda _: "another")
    Parser(cache=True).parse(["A cat sat."])
    assert len(parsed_texts) == 2


def test_a_parse_without_entities_does_not_answer_for_one_with(parsed_texts):
    text = ["She lives in Paris."]
    (plain,) = Parser(cache=True).parse(text)
    assert Parser(entities=True, cache=True).parse(text)[0].entities[3] == "B-GPE"
    assert Parser(cache=True).parse(text) == [plain]
    assert len(parsed_texts) == 2


def test_a_damaged_cache_is_named(no_data):
    ParseCache(parser_version()).path.write_bytes(b"not a database" * 100)
    with pytest.raises(ResourceError, match="Delete it"):
        Parser(cache=True).parse(["A cat sat."])


def test_an_overlong_text_is_refused_not_cut():
    with pytest.raises(DataError, match="Split it"):
        Parser().parse(["word " * 30_000])


def test_long_texts_do_not_share_a_batch(monkeypatch):
    pipeline, sizes = Parser()._pipeline(), []
    pipe = pipeline.pipe
    monkeypatch.setattr(parser_module, "MAX_CHARACTERS", 20)
    monkeypatch.setattr(
        pipeline, "pipe", lambda texts, **_: sizes.append(len(texts)) or pipe(texts)
    )
    Parser().parse(["The dog ran home.", "The cat sat down.", "Go.", "No.", "Yes."])
    assert sizes == [1, 2, 2]


def test_a_grown_vocabulary_is_dropped_and_no_parse_changes(monkeypatch):
    before = Parser().parse(["The zqxjk dogs ran."]), Parser().parse(["Qwvbn"])[0]
    assert "Qwvbn" in Parser()._pipeline().vocab.strings
    monkeypatch.setattr(spacy_pipeline, "MAX_WORDS", 0)
    assert Parser().parse(["The zqxjk dogs ran."]) == before[0]
    assert "Qwvbn" not in Parser()._pipeline().vocab.strings


def test_a_pipeline_without_a_parser_is_named(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(ResourceError, match="has no parser"):
        spacy_pipeline.load_pipeline(tmp_path, False)
