# Reference values for the clinical metrics. Needs rms, survival, pROC and jsonlite.
# From the repository's root: Rscript test-data/reference/clinical.R
suppressPackageStartupMessages({library(rms); library(survival); library(pROC)})
x <- t(as.matrix(read.delim("test-data/matrix.tsv", row.names = 1)))
s <- read.delim("test-data/samples.tsv")
score <- round(0.6 * (x[, 1] + x[, 2] + x[, 3]) - 0.4, 1)  # rounded, to make ties
p <- plogis(score)
s$case <- as.numeric(s$group == "case")
s$time <- ceiling(s$time * 4) / 4
s$own <- resid(lm(score ~ age + sex, s))
s$own <- s$own / sd(s$own)
tight <- glm.control(epsilon = 1e-13)
wald <- function(fit, name) unname(c(coef(fit)[name], confint.default(fit)[name, ]))
line <- glm(case ~ score, binomial, s, control = tight)
checked <- val.prob(p, s$case, pl = FALSE)
wilson <- function(hits) { test <- prop.test(sum(hits), length(hits), correct = FALSE); unname(c(test$estimate, test$conf.int)) }
fate <- Surv(s$time, s$event)
observed <- summary(survfit(fate ~ 1, conf.type = "log-log"), times = 4)
fixed <- coxph(fate ~ score, init = 1, iter.max = 0, ties = "breslow")
jsonlite::write_json(list(
  score = unname(score),
  val_prob = as.list(checked[c("Brier", "Intercept", "Slope")]),
  intercept = wald(line, "(Intercept)"),
  slope = wald(line, "score"),
  odds_ratio = exp(wald(glm(case ~ age + sex + own, binomial, s, control = tight), "own")),
  at_cutoff = as.list(coords(roc(s$case, p, quiet = TRUE), 0.7, ret = c("sensitivity", "specificity", "ppv", "npv"))),
  sensitivity = wilson(p[s$case == 1] > 0.7),
  hazard_ratio = exp(wald(coxph(fate ~ age + sex + own, s), "own")),
  cox_slope = wald(coxph(fate ~ score), "score"),
  observed_risk = 1 - c(observed$surv, observed$upper, observed$lower),
  absolute_risk = 1 - c(summary(survfit(fixed, newdata = data.frame(score = score)), times = 4)$surv)
), "test-data/reference/clinical.json", auto_unbox = TRUE, digits = 10)
