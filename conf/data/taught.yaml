# Varied English pairs, model-labelled by a teacher. See docs/fast.md.
name: taught
teacher: best
pairs: null  # all
