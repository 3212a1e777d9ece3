# Varied English pairs, most of them model-labelled. See docs/methods/fast.md.
name: taught
teacher: best
pairs: null  # all
held_out: 200
sources:
  judged: {}
  rewordings: {}
  more_rewordings: {}
  short_rewordings: {}
