"""One pair, explained in the terminal and on a page."""
