# Validates and keeps a moving average of the weights, in place of the latest ones.
ema:
  _target_: lightning.pytorch.callbacks.EMAWeightAveraging
  decay: 0.99
