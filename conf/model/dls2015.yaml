# @package _global_
# DLS@CU 2015: the aligned share of both sentences' content words, and one centroid cosine.
defaults:
  - _self_
  - override /learner: bayesian_ridge

model:
  name: dls2015
  features:
    alignment:
      similarity: ${oc.select:data.word_similarity,ppdb}
      columns: [pooled]
    predict:
      kind: centroid
      space: pipeline
      columns: [mean]
