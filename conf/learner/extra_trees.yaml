defaults:
  - /reduction@_here_
  - _self_

kind: extra_trees
trees: 500
column_sample: 0.15
min_leaf: null  # null: tuned
min_split: null
