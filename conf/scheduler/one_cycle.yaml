# Up to the optimiser's rate over the first pct_start of all steps, then down to nearly nothing.
name: one_cycle
_target_: torch.optim.lr_scheduler.OneCycleLR
interval: step
pct_start: 0.15
cycle_momentum: false  # Adagrad has none
