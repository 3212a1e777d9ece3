# @package model.features
# WOLVESAAR's first three columns. A space is count, predict, pipeline or a vector file.
alignment:
  similarity: ${oc.select:data.word_similarity,ppdb}
  columns: [harmonic]
count:
  kind: centroid
  space: count
  sparse: false
  corpus: []  # text files; none: the English pools
  tokens: spacy  # or nltk, as in the paper
  columns: [mean]
predict:
  kind: centroid
  space: pipeline
  tokens: spacy
  columns: [mean]
