defaults:
  - svr@members.svr
  - ridge@members.ridge
  - _self_

kind: average
members:
  svr: {gamma: 0.0035, c: 1, epsilon: 0.3, max_pairs: 15000}
  ridge: {alpha: 300}
