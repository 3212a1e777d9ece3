import pytest

from treesim.text.lexicons.nltk_lemmas import nltk_lemmas


@pytest.mark.wordnet
def test_tokens_become_wordnet_lemmas():
    lemmas = nltk_lemmas("The geese were running. Mr. Zzqxv didn’t buy dogs.")
    assert " ".join(lemmas) == "The goose were run . Mr. Zzqxv did not buy dog ."
