"""Users' files as rows of text, with no knowledge of similarity."""
