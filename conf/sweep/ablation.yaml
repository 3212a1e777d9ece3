# @package _global_
# The whole recipe, and then the recipe without each of its feature families in turn.
without: nothing

hydra:
  mode: MULTIRUN
  sweeper:
    params: {}  # treesim adds the values of `without`, once it knows the recipe
