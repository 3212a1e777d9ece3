# @package _global_
# The judge of each point behind `treesim check --model fast`. See docs/methods/checker.md.
defaults:
  - /aligned@model.features.directed
  - _self_
  - override /data: points_fast
  - override /learner: logistic_trees
  - override /optimizer: adamw
  - override /scheduler: one_cycle

model:
  name: fast-points
  checker: true
  points: itself
  engine: fused
  pipeline: small
  features:
    coverage: {}
    particulars: {}
    conflicts:
      similarity: vectors
      entities: false
    directed:
      data: entailments
      student: fast  # or a run of model=fast_student
      similarity: vectors
      entities: false
      ensemble: 1
      leave_out: []
      network:
        directed: true
        classes: 3
        second_round: true
        memory: 48
        projection: 32
        dropout: 0.08
        batch_size: 64
        max_epochs: 3
