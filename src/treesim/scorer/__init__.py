"""Fitting, scoring, saving and loading a whole model."""
