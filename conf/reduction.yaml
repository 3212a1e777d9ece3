# Put the learner behind feature selection or PLS: a size, or tuned.
select: null
pls: null
