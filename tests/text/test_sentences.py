import pytest

from treesim.text.edited import EditedText
from treesim.text.sentences import sentence_spans, squeeze


@pytest.mark.parametrize(
    "marked",
    [
        'It rained. |Did it? |"Yes!" |she said.',
        "Dr. Li met J. Smith in the U.S. on Jan. 5. |It cost 2.5 euros, e.g. for tea.",
        "1. Open it.\n|2. Shut it.",
        "Dear Ann\n\n|The line was\nwrapped.",
        "Stop the pump. Then drain it. |Wear gloves.",
        "Pro plan\n$50\n|Team plan\n$20",
        "I got a lamp. It is broken. |I got a desk. It is fine.",
        "他来了。|她走了。",
    ],
)
def test_sentences(marked):
    text = squeeze(EditedText(marked.replace("|", ""))).text
    assert [text[a:b] for a, b in sentence_spans(text)] == [
        each.strip().replace("\nwrapped", " wrapped") for each in marked.split("|")
    ]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Heat it to 80 °C. Stir well.", 2),
        ("The rod is 2 m. The supply gives 12 V. Both are new.", 3),
        ("Add 5 g. of salt.", 1),
        ("In 1905 A. Einstein wrote it.", 1),
    ],
)
def test_a_unit_of_one_letter_can_end_a_sentence(text, count):
    assert len(sentence_spans(text)) == count
