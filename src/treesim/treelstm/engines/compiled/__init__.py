"""The stock cell as compiled loops, for single precision on a CPU."""
