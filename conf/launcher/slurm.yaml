# @package _global_
# A Slurm job array. Add hydra/launcher=submitit_local to try it on this machine.
defaults:
  - override /hydra/launcher: submitit_slurm

hydra:
  mode: MULTIRUN
  launcher:
    name: treesim
    timeout_min: 240
    cpus_per_task: 4
    mem_gb: 16
