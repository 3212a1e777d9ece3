name: sample
# The sample needs no data file, so word vectors stand in for PPDB.
word_similarity: vectors
