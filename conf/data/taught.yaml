# Varied English pairs, most of them model-labelled. See docs/methods/fast.md.
name: taught
teacher: best
pairs: null  # all
held_out: 200
sources:
  judged: {}
  # With all of them, the network trusts shared words too little.
  rewordings: {pairs: 4300}
  more_rewordings: {pairs: 15200}
