"""Other ways to run a cell over a batch, all with the result of `recursion.run_cell`."""
