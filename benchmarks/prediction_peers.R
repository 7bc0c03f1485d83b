# glmnet's lasso with a cross-validated penalty. Argument: a folder with y.tsv, train.tsv and test.tsv.
suppressPackageStartupMessages({library(glmnet); library(survival)})
setwd(commandArgs(trailingOnly = TRUE)[1])
set.seed(1)
options(warn = -1)
y <- read.table("y.tsv")
x <- as.matrix(read.table("train.tsv"))
fit <- if (ncol(y) == 1) cv.glmnet(x, y[[1]], family = "binomial") else
  cv.glmnet(x, Surv(rank(y[[1]], ties.method = "min"), y[[2]]), family = "cox")
cat(predict(fit, as.matrix(read.table("test.tsv")), s = "lambda.min"))
