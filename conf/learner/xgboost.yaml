defaults:
  - /reduction@_here_
  - _self_

kind: xgboost
rounds: 250
learning_rate: 0.03
max_depth: 4
min_child_weight: 20
row_sample: 0.8
column_sample: 0.3
log_target: false  # fit log(1 + gold)
patience: null  # stop after this many rounds with no gain on a 20% holdout
