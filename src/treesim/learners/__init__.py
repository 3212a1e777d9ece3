"""Regressors from feature tables to scores."""
