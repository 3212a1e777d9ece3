"""Lists of words, their lemmas and their synonyms."""
