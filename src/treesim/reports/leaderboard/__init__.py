"""Runs ranked and tested against each other."""
