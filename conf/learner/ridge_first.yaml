# The recipe `fast` keeps only the ridge, unless a key of another member is set.
defaults:
  - deep_xgboost_svr
  - ridge@members.ridge
  - _self_

members:
  ridge: {alpha: 10}
