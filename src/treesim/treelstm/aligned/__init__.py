"""The Tree-LSTM whose nodes see their soft alignment to the other sentence."""
