# @package _global_
# The shipped model with no transformer. Only its training runs one, as the student's teacher.
defaults:
  - /features/english
  - _self_

model:
  name: fast
  engine: fused
  level_subsets: true
  calibrated: true
  edits:
    count: 1200
    label: 0.3
  features:
    student:
      teacher: sentence-transformers/all-MiniLM-L6-v2
      sentences: 40000
      hidden: 768
      epochs: 10
