"""Feature families: thin adapters from the algorithms to table columns."""
