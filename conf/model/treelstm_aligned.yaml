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
  features:
    treelstm:
      network:
        # Longer training learns the words of its own sources, and STS is tested on others.
        max_epochs: "${lookup:${data.name},{sts2015: 4, sts2016: 4, sts2017: 4},10}"
        second_round: "${lookup:${data.name},{sick: true},false}"
