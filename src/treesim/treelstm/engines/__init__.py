"""Ways to compute the child-sum recurrence, all with the same result."""
