# Logs the learning rate, and so needs a logger.
lr_monitor:
  _target_: lightning.pytorch.callbacks.LearningRateMonitor
