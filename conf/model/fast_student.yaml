# @package _global_
# The word vectors that fast_network matches by. They learn from text, and not from labels.
defaults:
  - override /data: mixture_best
  - override /learner: ridge

model:
  name: fast_student
  pipeline: small
  features:
    student: {wordpieces: true, sentences: 42000, hidden: 128, size: 192, epochs: 6}
