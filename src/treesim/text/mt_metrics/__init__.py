"""Machine-translation metrics."""
