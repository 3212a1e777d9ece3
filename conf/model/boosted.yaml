# @package _global_
# WOLVESAAR's Boosted system.
defaults:
  - /features/five
  - _self_
  - override /learner: boosted

model:
  name: boosted
  engine: fused
