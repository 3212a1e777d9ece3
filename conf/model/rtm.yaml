# @package _global_
# The referential translation machine: 368 language-independent features.
defaults:
  - /interpretants@model.features.rtm
  - _self_
  - override /data: sts2017
  - override /learner: top_k

model:
  name: rtm
  per_track: true
