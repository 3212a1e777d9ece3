# The XGBoost settings of WOLVESAAR's last two systems.
defaults:
  - xgboost
  - _self_

rounds: 5000
learning_rate: 0.02
max_depth: 8
min_child_weight: 1
row_sample: 0.9
column_sample: 0.6
log_target: true
patience: 100
