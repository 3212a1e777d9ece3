import pytest

from treesim.text.outline import pieces

LONG = "- The novel that made her name in the year after the move was by Jane"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("label", ["{}:", "**{}**", "**{}:**", "{}"])
def test_a_label_right_under_a_list_heads_the_next_one(label, ending):
    lines = [label.format("Covered"), "- Fire", "• Theft", label.format("Not covered"), "- Flood"]
    text = ending.join(lines)
    found = [(it.block.context, text[slice(*it.span)]) for it in pieces(text)]
    assert found == [("Covered", "Fire"), ("Covered", "Theft"), ("Not covered", "Flood")]


@pytest.mark.parametrize(("item", "rest"), [(LONG, "Austen"), ("- By Jane", "Austen, in 1813.")])
def test_a_wrapped_item_stays_whole(item, rest):
    first, second = pieces(f"{item}\n{rest}\n- It sold well")
    assert (first.text.endswith(rest), second.block.context) == (True, "")
