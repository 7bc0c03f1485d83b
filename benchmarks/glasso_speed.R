# Times one R solver on one matrix. Arguments: package, matrix file, penalty, threshold, result file.
# Both files hold raw doubles. Prints the least CPU time of a fit, in seconds.
arguments <- commandArgs(trailingOnly = TRUE)
solve <- getExportedValue(arguments[1], arguments[1])
values <- readBin(arguments[2], "double", file.size(arguments[2]) / 8)
correlation <- matrix(values, sqrt(length(values)))
run <- function() solve(correlation, as.numeric(arguments[3]), thr = as.numeric(arguments[4]))
seconds <- function(repeats) sum(system.time(for (i in seq_len(repeats)) fit <<- run())[1:2]) / repeats

least <- seconds(1)
if (least < 0.5) least <- min(replicate(3, seconds(ceiling(0.1 / max(least, 0.001)))))
writeBin(as.vector(fit$wi), arguments[5])
cat(least)
