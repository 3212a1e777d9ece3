name: sample
# The sample needs no data file: word vectors stand in for PPDB, and its own sentences for a corpus.
word_similarity: vectors
corpus: training
