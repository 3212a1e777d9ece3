# The aligned Tree-LSTM over transformers' states, which recipes mount.
# See docs/methods/contextual.md.
transformers:
  nli:
    model: cross-encoder/nli-deberta-v3-base
    layer: null  # three quarters of the way up
    keep: []
    both_ways: false
    int8: true
  encoder:
    model: sentence-transformers/all-MiniLM-L6-v2
    layer: null  # the last
    keep: []
network:
  engine: ${model.engine}
  aligned: true
  relations: true
  structure: tree  # or chain, pooled
  links: false
  marks: false
  learned_alignment: false
  second_round: false
  projection: 64
  memory: 64
  hidden: 64
  classes: 6
  ranking: 1.0
  learning_rate: 0.002
  l2: 0.01
  dropout: 0.2
  batch_size: 48
  max_epochs: 6
  patience: 12
ensemble: 1
pretrain: null
similarity: vectors
entities: false
# Their labels judge a translation's quality, which misleads the network on other text.
leave_out: [SMTeuroparl, SMTnews]
