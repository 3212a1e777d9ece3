# @package _global_
# Five seeds of each configuration.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      seed: range(5)
