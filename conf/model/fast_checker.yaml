# @package _global_
# The checker behind `treesim check --model fast`. See docs/methods/checker.md.
defaults:
  - _self_
  - override /data: answers
  - override /learner: logistic

model:
  name: fast-checker
  checker: true
  points: fast-points  # or the folder of a run of model=fast_points
  pipeline: small
  edits:
    count: 700
  features:
    coverage: {}
    conflicts:
      similarity: vectors
      entities: false
    directed:
      checkpoint: ${model.points}
