# Any argument of lightning.Trainer can be added, as in +trainer.gradient_clip_val=1.
accelerator: cpu
devices: 1
precision: 32-true
