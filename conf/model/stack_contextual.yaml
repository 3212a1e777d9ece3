# @package _global_
# `stack`, with the contextual Tree-LSTM in place of the aligned one.
defaults:
  - stack
  - /contextual@model.features.treelstm
  - _self_

model:
  name: stack_contextual
  features:
    treelstm:
      network:
        max_epochs: 3
