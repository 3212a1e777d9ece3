# @package _global_
# The judge of each point behind `treesim check --model best`. See docs/methods/checker.md.
defaults:
  - _self_
  - override /data: points_best
  - override /learner: logistic_trees

model:
  name: best-points
  checker: true
  points: itself
  pipeline: small
  features:
    coverage: {}
    particulars: {}
    conflicts:
      similarity: vectors
      entities: false
    examiner:
      model: cross-encoder/nli-deberta-v3-base
      int8: true
      points: true
      adapter: best-points  # or a file of scripts/tune_examiner.py
