defaults:
  - /reduction@_here_
  - _self_

kind: kernel_ridge
alpha: null  # null: tuned
gamma: 0.02
points: 500
