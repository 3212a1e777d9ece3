# What training and evaluation share.
defaults:
  - _self_
  - override /hydra/job_logging: none
  - override /hydra/hydra_logging: none

overwrite: false  # replace a run that is already in output_dir
cache: true  # keep parses and feature tables on disk

hydra:
  # treesim makes and guards the run's folder itself.
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${output_dir}
    subdir: ${hydra.job.num}
  callbacks:
    protect_sweep:
      _target_: treesim.experiments.launch.ProtectSweep
