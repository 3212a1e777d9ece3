defaults:
  - /reduction@_here_
  - _self_

kind: adaboost
trees: 500
column_sample: 0.15
