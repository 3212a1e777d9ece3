# @package _global_
# The shipped model with no transformer. Only its training runs one, as the student's teacher.
defaults:
  - /features/english
  - _self_
  - override /learner: deep_xgboost_svr

model:
  name: fast
  level_subsets: true
  calibrated: true
  rewrite: true
  by_sentence: true
  cap: 0.78
  edits:
    count: 200
    label: 0.4
  features:
    centroid: {}
    form: {}
