# @package _global_
# `best` with the families that it does without, for its ablation.
defaults:
  - best
  - /aligned@model.features.treelstm
  - _self_
  - override /optimizer: adamw
  - override /scheduler: one_cycle

model:
  name: best_all
  engine: fused
  optional: []
  features:
    treelstm:
      similarity: vectors
      network:
        max_epochs: 4
