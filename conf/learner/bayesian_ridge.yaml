defaults:
  - /reduction@_here_
  - _self_

kind: bayesian_ridge
