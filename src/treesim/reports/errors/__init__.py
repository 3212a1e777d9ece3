"""Where a system errs: its test pairs in groups, and its figures on each."""
