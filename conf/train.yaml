defaults:
  - run
  - _self_
  - data: sts2016
  - learner: average
  - trainer: cpu
  - optimizer: adagrad
  - scheduler: none
  - callbacks: default
  - logger: none
  - model: stack  # after these, so that a recipe can choose its own data and learner
  - sweep: null

model:
  pipeline: null  # large (the default), small, or any spaCy pipeline by name or folder
  vectors: null  # a file of word vectors, or random, in place of the pipeline's

seed: 0
resume: false  # accept a finished run in output_dir too; an unfinished one always continues
output_dir: outputs/train-${now:%Y%m%d-%H%M%S-%f}

hydra:
  help:
    template: |
      Train a recipe, measure it and save it.

        treesim train model=treelstm data=sick seed=0 output_dir=outputs/sick
        treesim train -m model=treelstm seed=0,1,2
        treesim train sweep=ablation launcher=parallel

      Choose with group=option:

      $APP_CONFIG_GROUPS
      Change any of these with key=value:

      $CONFIG
