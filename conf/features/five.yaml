# @package model.features
# WOLVESAAR's five columns: the baseline's, the GloVe cosine and the ReVal score.
defaults:
  - baseline
  - /network@_global_.model.features.reval.network
  - _self_

glove:
  kind: centroid
  space: pipeline
  tokens: spacy
  columns: [mean]
reval:
  kind: treelstm
  data: sick
  checkpoint: null
