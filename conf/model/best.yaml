# @package _global_
# The most accurate shipped model: an encoder and an NLI model join the parse features.
defaults:
  - /features/english
  - _self_

model:
  name: best
  engine: fused
  level_subsets: true
  calibrated: true
  edits:
    count: 1200
    label: 0.3
  features:
    encoder:
      model: sentence-transformers/all-MiniLM-L6-v2
    nli:
      model: cross-encoder/nli-MiniLM2-L6-H768
