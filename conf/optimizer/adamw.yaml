name: adamw
_target_: torch.optim.AdamW
lr: null  # null: the network's learning_rate
weight_decay: null  # null: the network's l2
betas: [0.9, 0.999]
