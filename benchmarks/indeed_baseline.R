# The permutation test of two graphical lassos, on glassoFast. A patient's two samples swap at random.
# Prints the CPU seconds of the test, without reading. Usage: Rscript indeed_baseline.R MATRIX SAMPLES PENALTY THRESHOLD PERMUTATIONS
given <- commandArgs(TRUE)
numbers <- as.numeric(given[3:5])
set.seed(1)
values <- t(as.matrix(read.delim(given[1], row.names = 1, check.names = FALSE)))
sheet <- read.delim(given[2])
sheet <- sheet[order(sheet$patient), ]
groups <- lapply(split(sheet$sample, sheet$group), function(ids) scale(values[ids, ]))
network <- function(x) -cov2cor(glassoFast::glassoFast(cor(x), numbers[1], thr = numbers[2])$wi)
delta <- function(swap) {
  network(rbind(groups[[1]][!swap, ], groups[[2]][swap, ])) - network(rbind(groups[[2]][!swap, ], groups[[1]][swap, ]))
}

cat(sum(system.time({
  observed <- delta(rep(FALSE, nrow(groups[[1]])))
  above <- 0
  for (b in seq_len(numbers[3])) above <- above + (delta(runif(nrow(groups[[1]])) < 0.5) >= observed)
})[1:2]))
