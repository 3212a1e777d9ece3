# People's scores for the pairs that `taught` holds out. `fast` is calibrated on them.
name: sts2016
leave_out: [MSRpar, MSRvid, SMTeuroparl]
pairs_per_domain: 200
