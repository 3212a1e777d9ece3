# The RTM paper's learners, of which the best k by out-of-fold MAER are averaged.
kind: top_k
k: null  # null: chosen out-of-fold
weighting: null  # mean, or weight for 1 / MAER; null: chosen out-of-fold
members:
  ridge: {kind: ridge}
  fs_ridge: {kind: ridge, select: tuned}
  pls_ridge: {kind: ridge, pls: tuned}
  fs_knn: {kind: knn, select: tuned}
  fs_pls_knn: {kind: knn, select: tuned, pls: tuned}
  svr: {kind: svr}
  fs_svr: {kind: svr, select: tuned}
  fs_pls_svr: {kind: svr, select: tuned, pls: tuned}
  trees: {kind: extra_trees}
  fs_trees: {kind: extra_trees, select: tuned}
  fs_adaboost: {kind: adaboost, select: tuned}
