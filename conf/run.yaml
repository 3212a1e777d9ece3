# What training and evaluation share.
defaults:
  - _self_
  - launcher: null
  - override /hydra/job_logging: none
  - override /hydra/hydra_logging: none

overwrite: false  # replace a run that is already in output_dir
cache: true  # keep parses and feature tables on disk
by: null  # a column of the test file, or a list of them, by which to break down the errors
data:
  trees: null  # a CoNLL-U file, or a list of them, whose parses take the place of the parser's
tags: null  # your own labels, as a word, a list or a mapping; they change no result

hydra:
  # treesim makes and guards the run's folder itself.
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${output_dir}
    subdir: ${hydra.job.num}
  job:
    config:
      override_dirname:  # a run's name in wandb; in a sweep, only the keys that vary
        item_sep: " "
        exclude_keys: [output_dir, overwrite, resume, check_language, cache, by, tags, logger, logger.project, logger.entity, logger.group, logger.mode]
  callbacks:
    watch_sweep:
      _target_: treesim.training.sweep.watch.WatchSweep
