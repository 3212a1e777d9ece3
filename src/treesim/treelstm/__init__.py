"""The child-sum Tree-LSTM, on pre-parsed trees."""
