# @package _global_
# The shipped model that needs no download: a trained Tree-LSTM, the conflict rules and a ridge.
defaults:
  - /features/english
  - _self_
  - override /data: mixture
  - override /learner: ridge_first

model:
  name: fast
  pipeline: small
  level_subsets: true
  calibrated: true
  spread: true
  rewrite: true
  by_sentence: true
  cap: 0.78
  edits:
    count: 800
    label: 0.4
  # These cost more time than they repay. Setting a key of one brings it back.
  optional: [alignment, differences, student, centroid, form]
  optional_learners: [xgboost, svr]
  features:
    treelstm:
      checkpoint: fast  # or a run of model=fast_network
    student: {sentences: 0}
    centroid: {}
    form: {}
