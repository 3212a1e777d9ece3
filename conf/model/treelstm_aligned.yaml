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
  # Longer training learns the words of its own sources, and STS is tested on others.
  epochs: {sts2015: 4, sts2016: 4, sts2017: 4}
  features:
    treelstm:
      network:
        max_epochs: ${oc.select:model.epochs.${data.name},10}
