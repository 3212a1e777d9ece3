kind: ridge
alpha: null  # null: the penalty with the least out-of-fold error
