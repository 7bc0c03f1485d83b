# Permutations of the set test in R, on glassoFast. Arguments: a folder, the solver's threshold, a count.
# The folder has case.tsv and control.tsv (centred rows) and sets.txt (a penalty, then columns, on each line).
# Writes the observed statistics to observed.txt, and prints the CPU seconds of one permutation.
library(glassoFast)
arguments <- commandArgs(trailingOnly = TRUE)
inside <- function(name) file.path(arguments[1], name)
threshold <- as.numeric(arguments[2])
groups <- lapply(c("case.tsv", "control.tsv"), function(name) unname(as.matrix(read.table(inside(name)))))
sets <- lapply(strsplit(readLines(inside("sets.txt")), " "), as.numeric)

statistics <- function(groups) {
  unit <- lapply(groups, function(rows) sweep(rows, 2, sqrt(colSums(rows^2)), "/"))
  vapply(sets, function(set) {
    network <- function(rows) cov2cor(glassoFast(crossprod(rows[, set[-1]]), set[1], thr = threshold)$wi)
    sum((network(unit[[1]]) - network(unit[[2]]))^2) / 2
  }, numeric(1))
}

writeLines(format(statistics(groups), digits = 10), inside("observed.txt"))
rows <- do.call(rbind, groups)
set.seed(1)
used <- system.time(for (i in seq_len(as.integer(arguments[3]))) {
  cases <- sample(nrow(rows), nrow(groups[[1]]))
  statistics(list(rows[cases, ], rows[-cases, ]))
})
cat(sum(used[1:2]) / as.integer(arguments[3]))
