# Similarities, and the verdicts and grades of several jobs. None of it forbids commercial use:
# docs/reference/models.md gives the terms.
name: sts2016
# The first two are under Microsoft's research licence. The third grades long translations.
leave_out: [MSRpar, MSRvid, SMTeuroparl]
pairs_per_domain: 1000
sources:
  scientsbank: {pairs: 1000, weight: 1.0}
  triviaqa: {pairs: 1000, weight: 1.0}
  paws: {pairs: 1200, weight: 1.0}
  post_edits: {pairs: 800, weight: 1.0}
  banking77: {pairs: 400, weight: 1.0}
  clinc150: {pairs: 400, weight: 1.0}
  saf: {pairs: 200, weight: 1.0}
