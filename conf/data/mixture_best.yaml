# What `best` learns from: `mixture`, with paraphrases in other words and small changes of meaning.
defaults:
  - mixture
  - _self_

pairs_per_domain: null
sources:
  saf: null  # its answers are too long to repay reading
  rewordings: {weight: 0.5}  # each sentence is in up to three of its pairs
  restatements: {pairs: 1200, weight: 1.0}
