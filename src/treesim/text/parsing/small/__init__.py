"""The small parser. spaCy trained it, and NumPy runs it: spaCy alone takes a second to import."""
