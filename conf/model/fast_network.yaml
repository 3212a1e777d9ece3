# @package _global_
# The Tree-LSTM inside `fast`. See docs/methods/fast.md.
defaults:
  - /aligned@model.features.treelstm
  - _self_
  - override /data: taught
  - override /learner: identity
  - override /optimizer: adamw
  - override /scheduler: one_cycle

model:
  name: fast_network
  engine: fused
  pipeline: small
  rewrite: true
  edits:
    count: 7500
    label: 0.4
    stops: 0.25
  features:
    treelstm:
      student: fast  # or a run of model=fast_student
      tuning: 2
      ensemble: 1
      leave_out: []
      network:
        lexical: true
        single: true
        memory: 72
        projection: 40
        learning_rate: 0.005
        l2: 0.15
        dropout: 0.12
        batch_size: 96
        max_epochs: 7
