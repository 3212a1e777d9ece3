# Checkpoints and early stopping are always there. Add to them with +callbacks.NAME._target_=CLASS.
{}
