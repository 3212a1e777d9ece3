# @package _global_
# The aligned Tree-LSTM, with alignment, difference, centroid, MT-metric and RTM features, into
# XGBoost and ridge.
defaults:
  - /aligned@model.features.treelstm
  - /interpretants@model.features.rtm
  - _self_
  - override /optimizer: adamw
  - override /scheduler: one_cycle

model:
  name: stack
  engine: fused
  level_subsets: true
  network_share: 0.33
  sample_fallback: true
  features:
    treelstm:
      checkpoint: null  # a model trained earlier, in place of the out-of-fold networks
      network:
        max_epochs: 4
    alignment:
      similarity: ${oc.select:data.word_similarity,ppdb}
    differences:
      similarity: ${oc.select:data.word_similarity,ppdb}
    centroid: {}
    mt:
      # The other groups add nothing on validation. These need neither WordNet nor PPDB.
      groups: [ngram, meteor]
      meteor_stages: [exact, stem]
    rtm:
      # The other groups add nothing on validation, or tell domains apart and so mislead on a new one.
      groups: [characters, target_coverage, translation, closeness]
