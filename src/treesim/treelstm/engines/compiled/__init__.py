"""The fused engine as compiled loops, for single precision on a CPU."""
