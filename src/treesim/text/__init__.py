"""Parsed sentences, word vectors and lexicons."""
