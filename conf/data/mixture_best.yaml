# What `best` learns from: `mixture`, with paraphrases in other words and small changes of meaning.
defaults:
  - mixture
  - _self_

sources:
  saf: null  # its answers are too long to repay reading
  rewordings: {weight: 1.0}
  restatements: {pairs: 1200, weight: 1.0}
