defaults:
  - run
  - _self_
  - data: sts2016
  - logger: none

checkpoint: null  # a model folder, or the run folder that holds it; or [A,B] to compare several
predictions: null  # another system's scores: a list, a table or a SemEval folder; or [A,B]
score_column: null  # of a table of predictions, by name or position; found by itself when obvious
submission: false  # also write SemEval's output files, for sts2015, sts2016 or sts2017
trust_code: false  # run the outside classes that a model names; also given as --trust-code
output_dir: outputs/evaluate-${now:%Y%m%d-%H%M%S-%f}

hydra:
  help:
    template: |
      Measure saved models, or other systems' predictions, on a data set's test pairs.

        treesim evaluate checkpoint=outputs/sick/model data=sts2016
        treesim evaluate checkpoint=outputs/sick/model data=file data.test=pairs.csv
        treesim evaluate 'checkpoint=[fast,best]' predictions=theirs.txt data=stsb
        treesim evaluate checkpoint=best data=sts2016 submission=true

      Change any of these with key=value:

      $CONFIG
