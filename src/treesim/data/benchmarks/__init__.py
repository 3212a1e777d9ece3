"""The public data sets, with their protocols."""
