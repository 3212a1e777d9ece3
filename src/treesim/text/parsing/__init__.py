"""Dependency parses, and what is read from them."""
