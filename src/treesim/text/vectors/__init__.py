"""Word vectors: looked up, read from files, or built."""
