# @package _global_
# The Tree-LSTM inside `fast`, which `best` teaches.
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
  features:
    treelstm:
      student: fast  # or a run of model=fast_student
      similarity: vectors
      entities: false
      ensemble: 1
      leave_out: []
      network: {memory: 48, projection: 24, dropout: 0.08, max_epochs: 6}
