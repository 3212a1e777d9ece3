# @package _global_
# The shipped model that needs no download: a trained Tree-LSTM, which the conflict rules guard.
defaults:
  - _self_
  - override /data: mixture_fast
  - override /learner: fixed_ridge

model:
  name: fast
  pipeline: small
  calibrated: true
  spread: true
  rewrite: true
  by_sentence: true
  cap: 0.78
  cap_only: true
  features:
    conflicts:
      kind: earned_conflicts
      similarity: vectors
      entities: false
      veto: fast
      shades: false
    treelstm:
      checkpoint: fast  # or a run of model=fast_network
      cosine_share: 0.1
