defaults:
  - run
  - _self_
  - data: sts2016
  - logger: none

checkpoint: null  # a model folder, or the run folder that holds it
output_dir: outputs/evaluate-${now:%Y%m%d-%H%M%S-%f}

hydra:
  help:
    template: |
      Measure a saved model on a data set's test pairs.

        treesim evaluate checkpoint=outputs/sick/model data=sts2016
        treesim evaluate checkpoint=outputs/sick/model data=file data.test=pairs.csv

      Change any of these with key=value:

      $CONFIG
