name: wandb
project: treesim
entity: null
group: null  # null: in a sweep, the name of its folder
mode: null  # online or offline; null: online if someone is logged in
