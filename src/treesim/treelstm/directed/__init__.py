"""The aligned Tree-LSTM with a head that asks whether its first text states its second."""
