# Pool each feature with metafor. Arguments: a cohort-effects.tsv, and the table to write.
suppressPackageStartupMessages(library(metafor))
paths <- commandArgs(trailingOnly = TRUE)
effects <- read.delim(paths[1], colClasses = c(feature = "character"), quote = "")
pooled <- lapply(split(effects, effects$feature), function(own) {
  fit <- rma(own$effect, sei = own$standard_error, control = list(threshold = 1e-10, maxiter = 10000, stepadj = 0.5))
  data.frame(feature = own$feature[1], effect = fit$b[1], low = fit$ci.lb, high = fit$ci.ub, p_value = fit$pval,
             tau2 = fit$tau2, i2 = fit$I2)
})
write.table(do.call(rbind, pooled), paths[2], sep = "\t", quote = FALSE, row.names = FALSE)
