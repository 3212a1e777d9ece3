# @package _global_
# The checker behind `treesim check --model best`. See docs/methods/checker.md.
defaults:
  - _self_
  - override /data: answers_best
  - override /learner: logistic

model:
  name: best-checker
  checker: true
  points: best-points  # or the folder of a run of model=best_points
  pipeline: small
  edits:
    count: 700
  features:
    coverage: {}
    conflicts:
      similarity: vectors
      entities: false
    examiner:
      model: cross-encoder/nli-deberta-v3-base
      int8: true
      adapter: ${model.points}

learner:
  c: 0.2
