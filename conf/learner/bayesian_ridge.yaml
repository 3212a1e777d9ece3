kind: bayesian_ridge
