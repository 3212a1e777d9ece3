# @package _global_
# The Tree-LSTM whose nodes see their alignment to the other sentence, alone.
defaults:
  - /aligned@model.features.treelstm
  - _self_
  - override /data: sick
  - override /learner: identity
  - override /optimizer: adamw
  - override /scheduler: one_cycle

model:
  name: treelstm_aligned
  engine: fused
  sample_fallback: true
