# Writes logs/ in the run's folder. Needs the tensorboard extra.
name: tensorboard
