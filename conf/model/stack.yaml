# @package _global_
# Tree-LSTM, alignment, difference, centroid, MT-metric and RTM features, into XGBoost and ridge.
defaults:
  - /network@model.features.treelstm.network
  - /interpretants@model.features.rtm
  - _self_

model:
  name: stack
  engine: fused
  level_subsets: true
  sample_fallback: true
  features:
    treelstm:
      checkpoint: null  # a model trained earlier, in place of three out-of-fold networks
      network:
        max_epochs: 5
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
