defaults:
  - xgboost@members.xgboost
  - ridge@members.ridge
  - _self_

kind: average
