"""What `treesim check` reports, beside its table and its review page."""
