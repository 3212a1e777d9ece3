# @package _global_
# Optuna looks for the highest validation Pearson, over the ranges on the command line.
defaults:
  - override /hydra/sweeper: optuna

hydra:
  mode: MULTIRUN
  sweeper:
    direction: maximize
    n_trials: 30
    n_jobs: ${oc.select:hydra.launcher.n_jobs,1}  # trials proposed at a time
    sampler:
      seed: 0  # so that a resumed search proposes the same trials
