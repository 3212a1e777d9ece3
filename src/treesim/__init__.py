"""Sentence similarity on the human scale."""
