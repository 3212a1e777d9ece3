defaults:
  - /reduction@_here_
  - _self_

kind: knn
k: null  # null: tuned
