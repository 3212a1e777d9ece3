# @package model.features
# What the shipped English models read from the parses. None of it needs PPDB or entity recognition.
defaults:
  - /network@_global_.model.features.treelstm.network
  - _self_

treelstm:
  network:
    relations: true
    max_epochs: 4
alignment:
  similarity: vectors
  entities: false
  columns: [harmonic, idf_least, idf_most, idf_harmonic, pooled]
differences:
  similarity: vectors
  entities: false
centroid: {}
form: {}
