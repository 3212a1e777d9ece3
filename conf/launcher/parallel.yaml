# @package _global_
# Several jobs at once on this machine. They divide its cores.
defaults:
  - override /hydra/launcher: joblib

hydra:
  mode: MULTIRUN
  launcher:
    n_jobs: 2  # -1: one on each core
    batch_size: 1
