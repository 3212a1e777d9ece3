# From the optimiser's rate down to eta_min, over all the epochs.
name: cosine
_target_: torch.optim.lr_scheduler.CosineAnnealingLR
interval: step
eta_min: 0.0
