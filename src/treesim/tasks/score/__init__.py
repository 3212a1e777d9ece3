"""Scoring every row of a table."""
