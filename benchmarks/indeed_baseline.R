# The INDEED paper's procedure on R's glasso, with the settings of its authors' code: 5 folds over 20
# penalties from 0.6 to 0.01 in each group, 1,000 shuffles of each feature within its group, and two
# quantiles for each pair. A share of each part is timed, and the CPU seconds of the whole are printed.
# Usage: Rscript indeed_baseline.R MATRIX SAMPLES PENALTY
given <- commandArgs(TRUE)
cpu <- function(work) sum(system.time(work)[1:2])
set.seed(1)
values <- t(as.matrix(read.delim(given[1], row.names = 1, check.names = FALSE)))
sheet <- read.delim(given[2])
groups <- lapply(split(sheet$sample, sheet$group), function(ids) scale(values[ids, ]))
network <- function(x, penalty) -cov2cor(glasso::glasso(var(x), penalty)$wi)

train <- groups[[1]][seq_len(nrow(groups[[1]])) %% 5 != 0, ]
one_fold <- cpu(for (penalty in exp(seq(log(0.6), log(0.01), length.out = 20))) network(train, penalty))

shuffled <- function(x) network(apply(x, 2, sample), as.numeric(given[3]))
ten_permutations <- cpu(for (b in 1:10) shuffled(groups[[1]]) - shuffled(groups[[2]]))

null <- matrix(rnorm(1e6), 1000)
thousand_pairs <- cpu(apply(null, 2, quantile, c(0.025, 0.975)))

cat(10 * one_fold, 100 * ten_permutations, choose(ncol(values), 2) / 1000 * thousand_pairs, "\n")
