# Times glmnet on its own grid. Arguments: a folder of raw doubles (x by columns, time, event), and the family.
# Adds the penalties, intercepts and coefficients to the folder. Prints the least CPU time of a path.
suppressPackageStartupMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
read <- function(name) readBin(name, "double", file.size(name) / 8)
event <- read("event")
x <- matrix(read("x"), length(event))
y <- if (arguments[2] == "cox") survival::Surv(read("time"), event) else event

penalties <- glmnet(x, y, family = arguments[2])$lambda
run <- function() glmnet(x, y, family = arguments[2], lambda = penalties)
repeats <- if (length(x) < 1e5) 30 else 1
least <- min(replicate(3, sum(system.time(for (i in seq_len(repeats)) fit <<- run())[1:2]))) / repeats
writeBin(fit$lambda, "penalties")
writeBin(if (is.null(fit$a0)) 0 * fit$lambda else unname(fit$a0), "intercepts")
writeBin(as.vector(as.matrix(fit$beta)), "coefficients")
cat(least)
