"""Ranking a collection, and finding its duplicates."""
