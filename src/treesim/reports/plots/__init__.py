"""A run's plots."""
