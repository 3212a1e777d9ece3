"""The jobs that people bring: score, rank, dedupe and fit, over texts and over files."""
