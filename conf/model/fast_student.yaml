# @package _global_
# The word vectors that fast_network matches by. They learn from the pairs' text, and not their labels.
defaults:
  - override /data: taught
  - override /learner: ridge

model:
  name: fast_student
  pipeline: small
  features:
    student: {sentences: 0, hidden: 512, epochs: 12}
