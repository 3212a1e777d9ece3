progress_bar:
  _target_: lightning.pytorch.callbacks.TQDMProgressBar
