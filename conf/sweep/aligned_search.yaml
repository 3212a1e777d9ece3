# @package _global_
# A search over the aligned Tree-LSTM's shape and training. Add data=sts2016 to hold out sources.
defaults:
  - search
  - override /model: treelstm_aligned

hydra:
  sweeper:
    params:
      model.features.treelstm.network.learning_rate: tag(log, interval(0.002, 0.012))
      model.features.treelstm.network.l2: tag(log, interval(0.01, 1.0))
      model.features.treelstm.network.dropout: range(0.1, 0.6, 0.1)
      model.features.treelstm.network.projection: choice(8, 16, 48)
      model.features.treelstm.network.memory: choice(40, 64, 96)
      model.features.treelstm.network.max_epochs: choice(3, 5, 8)
      model.features.treelstm.network.second_round: choice(false, true)
      model.features.treelstm.network.learned_alignment: choice(false, true)
      model.features.treelstm.network.ranking: choice(0.0, 0.3, 1.0)
