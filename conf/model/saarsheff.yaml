# @package _global_
# WOLVESAAR's XGBoost system with the Saarsheff MT metrics.
defaults:
  - /features/five
  - _self_
  - override /learner: deep_xgboost

model:
  name: saarsheff
  engine: fused
  features:
    mt: {}
