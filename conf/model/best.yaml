# @package _global_
# The most accurate shipped model. Its learner is smooth, because a transformer's rounding differs
# from batch to batch, enough to cross a boosted tree's split.
defaults:
  - /features/english
  - _self_
  - override /learner: svr_ridge

model:
  name: best
  level_subsets: true
  calibrated: true
  rewrite: true
  by_sentence: true
  cap: 0.78
  edits:
    count: 200
    label: 0.4
  features:
    encoder:
      model: sentence-transformers/all-MiniLM-L6-v2
    nli:
      model: cross-encoder/nli-MiniLM2-L6-H768
      int8: true
