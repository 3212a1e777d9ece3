# What the examiner's adapter has not learned from.
defaults:
  - answers
  - _self_

part: held_out
model_labelled: true
