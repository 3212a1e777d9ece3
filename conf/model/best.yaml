# @package _global_
# The most accurate shipped model. Its learner is smooth, because a transformer's rounding differs
# between processors, enough to cross a boosted tree's split.
defaults:
  - /contextual@model.features.treelstm
  - _self_
  - override /data: mixture_best
  - override /learner: fixed_ridge
  - override /optimizer: adamw
  - override /scheduler: one_cycle

learner:
  alpha: 300

model:
  name: best
  engine: fused
  pipeline: small
  level_subsets: true
  network_share: 0.25
  guides: [encoder, nli]
  calibrated: true
  spread: true
  rewrite: true
  by_sentence: true
  cap: 0.78
  # With `shared`, they all use one pass of each transformer.
  features:
    treelstm:
      transformers:
        nli:
          shared: true
          keep: [11]
        encoder:
          shared: true
        # Near its verdict, the model tells a paraphrase from a small change of meaning.
        late:
          model: ${..nli.model}
          layer: 11
          int8: true
          shared: true
      network:
        learning_rate: 0.001
        batch_size: 32
        dropout: 0.3
        max_epochs: 4
    encoder:
      model: sentence-transformers/all-MiniLM-L6-v2
      shared: true
    nli:
      kind: judge
      model: cross-encoder/nli-deberta-v3-base
      layer: 11
      int8: true
      shared: true
    conflicts:
      kind: earned_conflicts
      similarity: vectors
      entities: false
      veto: best
