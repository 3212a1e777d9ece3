# @package _global_
# One shipped model for all language pairs.
defaults:
  - _self_
  - override /data: sts2017
  - override /learner: ridge

model:
  name: multilingual
  calibrated: true
  pairs_per_subset: 1000
  features:
    encoder:
      model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    form: {}
