"""Pairs, readers, benchmarks and their protocols."""
