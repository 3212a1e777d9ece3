# Word vectors cannot follow the pupils' rewordings, which would teach a judge to pass on trust.
defaults:
  - points
  - _self_

leave_out: [pupils]
