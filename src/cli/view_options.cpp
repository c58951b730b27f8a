#include "cli/view_options.hpp"

namespace coexkit::cli {

void declare(Options& options, LmqcmOptions& lmqcm) {
  options.choice("--correlation", lmqcm.correlation, "Weighs each pair of genes");
  options.flag("--absolute", lmqcm.absolute, "Weigh by |r|");
  options.flag("--normalise-weights", lmqcm.normalise, "Divide |r| by the root of both genes' sums of it");
  options.add("--gamma", "SHARE", lmqcm.gamma, "Start from edges with this share of the largest weight");
  options.add("--lambda", "X", lmqcm.lambda, "Larger values give denser modules");
  options.add("--t", "X", lmqcm.t, "So do these, while a module is small");
  options.add("--beta", "SHARE", lmqcm.beta, "Merge sets that share this much of the smaller");
  options.add("--min-size", "N", lmqcm.min_size, "Drop smaller sets before merging");
}

void declare(Options& options, FuseOptions& fuse) {
  options.choice("--features", fuse.features, "Principal components with eigengenes, those alone, or every row");
  declare(options, fuse.lmqcm);
  options.choice("--kernel", fuse.similarity.kernel, "Turns distances between patients into similarities");
  options.choice("--join", fuse.similarity.joining, "How views become one");
  options.add("--neighbours", "K", fuse.similarity.neighbours, "Of each patient [a third of them, up to 20]");
  options.add("--mu", "X", fuse.similarity.mu, "Width of the exponential kernel");
  options.add("--rounds", "N", fuse.similarity.rounds, "Of fusion");
}

}  // namespace coexkit::cli
