defaults:
  - /reduction@_here_
  - _self_

kind: ridge
alpha: null  # null: tuned
