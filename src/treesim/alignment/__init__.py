"""Word alignment between two sentences."""
