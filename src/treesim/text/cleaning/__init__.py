"""Removing what a reader does not count as part of a text. Every model gets this."""
