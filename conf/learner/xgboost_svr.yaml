defaults:
  - xgboost@members.xgboost
  - svr@members.svr
  - _self_

kind: average
members:
  xgboost: {rounds: 400, max_depth: 6, min_child_weight: 10}
  svr: {gamma: 0.004, c: 1, epsilon: 0.3, max_pairs: 15000}
