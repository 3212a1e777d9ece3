"""Puts translations into a translator's own XLIFF or PO file, and leaves every other byte alone."""
