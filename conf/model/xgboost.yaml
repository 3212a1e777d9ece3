# @package _global_
# WOLVESAAR's XGBoost system.
defaults:
  - /features/five
  - _self_
  - override /learner: deep_xgboost

model:
  name: xgboost
  engine: fused
