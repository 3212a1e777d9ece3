accelerator: gpu
devices: 1
precision: 32-true  # or bf16-mixed, 16-mixed, which are slower for the stock networks
