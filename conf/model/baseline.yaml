# @package _global_
# WOLVESAAR's Baseline. The paper also describes it with learner=boosted.
defaults:
  - /features/baseline
  - _self_
  - override /learner: ridge

model:
  name: baseline
