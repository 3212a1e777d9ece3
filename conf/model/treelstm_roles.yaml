# @package _global_
# The Tree-LSTM with relation-aware edges, and the larger memory that they can use.
defaults:
  - treelstm
  - _self_

model:
  name: treelstm_roles
  features:
    treelstm:
      network:
        relations: true
        memory: 250
        hidden: 100
