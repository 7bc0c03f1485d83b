# Reference values for cohort-meta and the trend test. Needs metafor and jsonlite.
# From the repository's root: Rscript test-data/reference/meta.R
library(metafor)
x <- t(as.matrix(read.delim("test-data/matrix.tsv", row.names = 1)))[, 1:12]
s <- read.delim("test-data/samples.tsv")
site <- rep(c(1, 2, 2, 3, 3, 3, 4, 4), length.out = nrow(s))
pooled <- function(v, measure) {
  side <- function(level, what) tapply(v[s$group == level], site[s$group == level], what)
  own <- escalc(measure, m1i = side("case", mean), sd1i = side("case", sd), n1i = side("case", length),
                m2i = side("control", mean), sd2i = side("control", sd), n2i = side("control", length))
  fit <- rma(own, control = list(threshold = 1e-12, maxiter = 10000, stepadj = 0.5))
  list(effect = fit$b[1], low = fit$ci.lb, high = fit$ci.ub, p_value = fit$pval, i2 = fit$I2, tau2 = fit$tau2)
}
jsonlite::write_json(list(
  site = site,
  standardised = apply(x, 2, pooled, "SMD"),
  raw = apply(x, 2, pooled, "MD"),
  trend = unname(t(apply(x, 2, function(v) summary(lm(v ~ age + sex, s))$coefficients["age", c(1, 3, 4)])))
), "test-data/reference/meta.json", auto_unbox = TRUE, digits = 12)
