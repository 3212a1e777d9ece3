defaults:
  - /reduction@_here_
  - _self_

kind: svr
gamma: null  # null: tuned
c: null
epsilon: null
max_pairs: 8000
