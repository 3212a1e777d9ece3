defaults:
  - xgboost_svr
  - _self_

members:
  xgboost: {rounds: 500, max_depth: 8, min_child_weight: 20, column_sample: 0.2}
  svr: {gamma: 0.006}
