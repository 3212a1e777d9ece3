# GraphLab's default boosted trees, which WOLVESAAR's first two systems used.
defaults:
  - xgboost
  - _self_

rounds: 10
learning_rate: 0.3
max_depth: 6
min_child_weight: 0.1
row_sample: 1.0
column_sample: 1.0
