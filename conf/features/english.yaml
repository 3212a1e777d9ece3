# @package model.features
# What the shipped English models share. None of it needs PPDB or entity recognition.
alignment:
  similarity: vectors
  entities: false
  columns: [harmonic, idf_least, idf_most, idf_harmonic, pooled]
differences:
  similarity: vectors
  entities: false
conflicts:
  similarity: vectors
  entities: false
student:
  teacher: sentence-transformers/all-MiniLM-L6-v2
  sentences: 40000
  hidden: 768
  epochs: 16
