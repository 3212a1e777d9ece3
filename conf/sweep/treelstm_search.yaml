# @package _global_
# A search over the Tree-LSTM's size and regularisation.
defaults:
  - search
  - override /model: treelstm

hydra:
  sweeper:
    params:
      model.features.treelstm.network.learning_rate: tag(log, interval(0.005, 0.1))
      model.features.treelstm.network.l2: tag(log, interval(1e-6, 1e-3))
      model.features.treelstm.network.dropout: range(0.0, 0.5, 0.05)
      model.features.treelstm.network.memory: choice(50, 100, 150, 300)
