# The procedure of Ji et al. (2017), section 2, on KernSmooth and glmnet: the yardstick for speed.
# Usage: Rscript jdinac_baseline.R FOLDER SPLITS POINTS, where diffnet-simulate wrote FOLDER.
# Prints the test error, and the CPU seconds after the libraries were loaded.
suppressPackageStartupMessages({
  library(KernSmooth)
  library(glmnet)
})
arguments <- commandArgs(trailingOnly = TRUE)
splits <- as.integer(arguments[2])
set.seed(1)
loaded <- proc.time()

read_cohort <- function(prefix) {
  read <- function(name) {
    read.delim(file.path(arguments[1], paste0(prefix, name)), row.names = 1, check.names = FALSE)
  }
  x <- t(read("matrix.tsv"))
  list(x = x, y = as.integer(read("samples.tsv")[rownames(x), "group"] == "case"))
}
train <- read_cohort("")
test <- read_cohort("test-")
pairs <- combn(ncol(train$x), 2)

# The grid has POINTS x POINTS nodes. Interpolation is linear, which is cheaper than the authors' bicubic.
points <- as.integer(arguments[3])
density_at <- function(samples, widths, queries) {
  grid <- suppressWarnings(bkde2D(samples, widths, gridsize = c(points, points)))
  place <- function(axis, x) pmin.int(pmax.int((x - axis[1]) / (axis[2] - axis[1]), 0), points - 1.001)
  u <- place(grid$x1, queries[, 1])
  v <- place(grid$x2, queries[, 2])
  corner <- floor(u) + points * floor(v) + 1
  u <- u - floor(u)
  v <- v - floor(v)
  f <- grid$fhat
  lower <- (1 - u) * f[corner] + u * f[corner + 1]
  upper <- (1 - u) * f[corner + points] + u * f[corner + points + 1]
  pmax.int((1 - v) * lower + v * upper, 1e-10)
}

fit_split <- function(in_density) {
  cases <- train$x[in_density & train$y == 1, ]
  controls <- train$x[in_density & train$y == 0, ]
  case_widths <- apply(cases, 2, bw.nrd0)
  control_widths <- apply(controls, 2, bw.nrd0)
  queries <- rbind(train$x[!in_density, ], test$x)
  ratios <- apply(pairs, 2, function(pair) {
    at <- queries[, pair]
    log(density_at(cases[, pair], case_widths[pair], at) / density_at(controls[, pair], control_widths[pair], at))
  })
  fitting <- seq_len(sum(!in_density))
  model <- cv.glmnet(ratios[fitting, ], train$y[!in_density], family = "binomial", nfolds = 5)
  list(
    probability = drop(predict(model, ratios[-fitting, ], s = "lambda.min", type = "response")),
    chosen = coef(model, s = "lambda.min")[-1] != 0
  )
}

models <- list()
for (halving in seq_len(splits / 2)) {
  half <- ave(train$y, train$y, FUN = function(class) sample(seq_along(class) %% 2)) == 1
  models <- c(models, list(fit_split(half), fit_split(!half)))
}
probability <- rowMeans(sapply(models, `[[`, "probability"))
weight <- rowSums(sapply(models, `[[`, "chosen"))
cat(mean((probability > 0.5) != test$y), sum((proc.time() - loaded)[1:2]), "\n")
