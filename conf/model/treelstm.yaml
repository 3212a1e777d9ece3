# @package _global_
# The child-sum Tree-LSTM alone.
defaults:
  - /network@model.features.treelstm.network
  - _self_
  - override /data: sick
  - override /learner: identity

model:
  name: treelstm
  engine: fused
  sample_fallback: true
