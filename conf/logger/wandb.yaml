name: wandb
project: treesim
entity: null
mode: null  # online or offline; null: online if someone is logged in
