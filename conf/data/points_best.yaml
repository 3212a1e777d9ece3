# What the examiner's adapter has not learned from.
defaults:
  - points
  - _self_

part: held_out
rows: 250
