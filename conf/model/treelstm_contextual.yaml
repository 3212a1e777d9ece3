# @package _global_
# The aligned Tree-LSTM over frozen transformers' states, alone.
defaults:
  - /contextual@model.features.treelstm
  - _self_
  - override /data: sick
  - override /learner: identity
  - override /optimizer: adamw
  - override /scheduler: one_cycle

model:
  name: treelstm_contextual
  engine: fused
  pipeline: small
  sample_fallback: true
  features:
    treelstm:
      network:
        # Longer training learns the words of its own sources, and STS is tested on others.
        max_epochs: "${lookup:${data.name},{sts2015: 3, sts2016: 3, sts2017: 3},6}"
        batch_size: "${lookup:${data.name},{sick: 48},16}"
        learning_rate: "${lookup:${data.name},{sick: 0.002},0.001}"
