# @package _global_
# The shipped model with no transformer. Only its training runs one, as the student's teacher.
defaults:
  - /features/english
  - _self_
  - override /learner: xgboost_svr

model:
  name: fast
  level_subsets: true
  calibrated: true
  edits:
    count: 200
    label: 0.4
  features:
    centroid: {}
    form: {}
