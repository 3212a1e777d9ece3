# @package _global_
# DLS@CU 2014: the harmonic mean of the aligned shares. Ridge only maps it onto the label scale.
defaults:
  - _self_
  - override /learner: ridge

model:
  name: dls2014
  features:
    alignment:
      similarity: ${oc.select:data.word_similarity,ppdb}
      columns: [harmonic]
