# @package _global_
# One shipped model for all language pairs.
defaults:
  - _self_
  - override /data: mixture_multilingual
  - override /learner: multilingual_ridge

model:
  name: multilingual
  level_subsets: true
  calibrated: true
  spread: true
  rewrite: true
  by_sentence: true
  cap: 0.78
  pairs_per_subset: 1000
  features:
    encoder:
      model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      shared: true
    judge:
      model: MoritzLaurer/mDeBERTa-v3-base-mnli-xnli
      int8: true
      screen: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      shared: true
    conflicts:
      kind: earned_conflicts
      veto: multilingual
      parse: false
