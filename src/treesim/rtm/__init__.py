"""Referential translation machine features."""
