# Simulates small data sets and records what R's glasso and glmnet make of them.
# Run from this folder: Rscript make.R
suppressPackageStartupMessages({
  library(glasso)
  library(glmnet)
  library(survival)
})
set.seed(1)

simulate <- function(n, p) round(matrix(rnorm(n * p), n) + outer(rnorm(n), runif(p, -1, 1)), 3)
save_json <- function(value, name) {
  value <- c(list(version = as.character(packageVersion(name))), value)
  jsonlite::write_json(value, paste0(name, ".json"), digits = I(8), auto_unbox = TRUE)
}

network <- function(x) {
  fits <- lapply(c(0.02, 0.1, 0.35), function(penalty) {
    precision <- glasso(cor(x), penalty, thr = 1e-10)$wi
    partial <- -cov2cor((precision + t(precision)) / 2)
    list(
      penalty = penalty,
      partial_correlations = round(partial[lower.tri(partial)], 6),
      log_det = determinant(precision)$modulus[1]
    )
  })
  list(x = x, fits = fits)
}
twins <- simulate(40, 10)
logs <- simulate(40, 16)
save_json(list(cases = list(
  tall = network(simulate(60, 20)),
  wide = network(simulate(12, 35)),
  duplicates = network(cbind(twins, twins[, 1:2], round(twins[, 3:7] + rnorm(200, sd = 0.005), 3))),
  clr = network(logs - rowMeans(logs))
)), "glasso")

x <- simulate(60, 70)
x[, 2] <- x[, 2] * 100 + 1000
signal <- x[, 1] + x[, 3] - x[, 4] + x[, 5] / 2
y <- runif(60) < plogis(signal)
time <- ceiling(4 * rexp(60, exp(signal / 2)))
event <- runif(60) < 0.75
folds <- rep(1:5, 12)

model <- function(family, columns, unpenalised, ridge) {
  # glmnet rescales the penalty factors to a mean of 1, and so multiplies each penalty by this.
  rescale <- columns / (columns - unpenalised)
  arguments <- list(
    x[, 1:columns], if (family == "cox") Surv(time, event) else y,
    family = family, alpha = 1 - ridge, thresh = 1e-14, maxit = 1e8,
    penalty.factor = as.numeric(1:columns > unpenalised)
  )
  grid <- do.call(glmnet, arguments)$lambda
  penalties <- grid[1] * 0.95 * 0.7^(0:7)
  validation <- do.call(cv.glmnet, c(arguments, list(lambda = penalties, foldid = folds)))
  fit <- validation$glmnet.fit
  list(
    family = family, columns = columns, unpenalised = unpenalised, ridge = ridge,
    grid_start = grid[1:2] * rescale, grid_length = length(grid), penalties = fit$lambda * rescale,
    coefficients = t(as.matrix(fit$beta)), intercepts = if (family == "cox") 0 else unname(fit$a0),
    deviance = validation$cvm, standard_error = validation$cvsd,
    best = validation$index[1] - 1, sparsest = validation$index[2] - 1
  )
}
settings <- merge(
  data.frame(family = c("binomial", "cox")),
  data.frame(columns = c(8, 8, 70, 70, 70), unpenalised = c(0, 2, 0, 2, 0), ridge = c(0, 0, 0, 0, 0.3))
)
save_json(
  list(x = x, y = y, time = time, event = event, folds = folds, cases = unname(do.call(Map, c(model, settings)))),
  "glmnet"
)
