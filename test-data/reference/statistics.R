# Reference values for de-test and the validation figures. Needs survival, pROC and jsonlite.
# From the repository's root: Rscript test-data/reference/statistics.R
library(survival)
x <- t(as.matrix(read.delim("test-data/matrix.tsv", row.names = 1)))[, 1:8]
s <- read.delim("test-data/samples.tsv")
score <- round(x[, 1] + x[, 2] + x[, 3], 1)  # rounded, to make ties
x[seq(3, 160, by = 7), 2] <- NA
x[, 4] <- round(x[, 4])
s$time <- round(s$time)
s$case <- as.numeric(s$group == "case")
s$subject <- factor(rep(1:80, 2))
s$arm <- rep(c("a", "b", "c"), length.out = 160)
is_case <- s$case == 1
few <- rep(1:80 <= 12, 2)

each <- function(test) unname(t(apply(x, 2, test)))  # effect, statistic, p-value
t_row <- function(fit) c(if (length(fit$estimate) == 2) -diff(fit$estimate) else fit$estimate, fit$statistic, fit$p.value)
term <- function(fit, name, columns) summary(fit)$coefficients[name, columns]
rank_row <- function(a, b, ...) { fit <- suppressWarnings(wilcox.test(a, b, ...)); c(NA, fit$statistic, fit$p.value) }
tight <- glm.control(epsilon = 1e-13)
tests <- list(
  student = each(function(v) t_row(t.test(v[is_case], v[!is_case], var.equal = TRUE))),
  welch = each(function(v) t_row(t.test(v[is_case], v[!is_case]))),
  paired = each(function(v) t_row(t.test(v[is_case], v[!is_case], paired = TRUE))),
  wilcoxon = each(function(v) rank_row(v[is_case], v[!is_case])),
  wilcoxon_few = each(function(v) rank_row(v[is_case & few], v[!is_case & few])),
  wilcoxon_paired = each(function(v) rank_row(v[is_case], v[!is_case], paired = TRUE)),
  wilcoxon_paired_few = each(function(v) rank_row(v[is_case & few], v[!is_case & few], paired = TRUE)),
  linear = each(function(v) term(lm(v ~ case + age + sex, s), "case", c(1, 3, 4))),
  linear_paired = each(function(v) term(lm(v ~ case + age + subject, s), "case", c(1, 3, 4))),
  anova = each(function(v) c(NA, unlist(anova(lm(v ~ age + arm, s))["arm", 4:5]))),
  logistic = each(function(v) term(glm(case ~ v + age + sex, binomial, s, control = tight), "v", c(1, 3, 4))),
  logistic_paired = each(function(v) term(clogit(case ~ v + strata(subject), s), "v", c(1, 4, 5))),
  cox = each(function(v) term(coxph(Surv(time, event) ~ v, s), "v", c(1, 4, 5))),
  cox_adjusted = each(function(v) term(coxph(Surv(time, event) ~ v + age + sex, s), "v", c(1, 4, 5)))
)

high <- score > 0.55
ordering <- concordance(Surv(time, event) ~ score, s, reverse = TRUE)
curve <- survfit(Surv(time, event) ~ 1, s[high, ], conf.type = "log-log")
figures <- list(
  auc = as.numeric(pROC::ci.auc(s$case, score, levels = 0:1, direction = "<", method = "delong")),
  concordance = ordering$concordance + c(-1, 0, 1) * qnorm(0.975) * sqrt(c(ordering$var)),
  hazard_ratio = unname(summary(coxph(Surv(time, event) ~ high, s))$conf.int[1, c(3, 1, 4)]),
  logrank_p = pchisq(survdiff(Surv(time, event) ~ high, s)$chisq, 1, lower.tail = FALSE),
  proportional_hazards_p = cox.zph(coxph(Surv(time, event) ~ score, s))$table[1, "p"],
  kaplan_meier = list(time = curve$time, survival = curve$surv, low = curve$lower, high = curve$upper, at_risk = curve$n.risk),
  cox_refit = unname(coef(coxph(Surv(time, event) ~ x[, 1] + x[, 3] + age, s))),
  logistic_refit = unname(coef(glm(case ~ x[, 1] + x[, 3] + age, binomial, s, control = tight)))
)
jsonlite::write_json(
  list(tests = tests, welch_q = p.adjust(tests$welch[, 3], "BH"), score = unname(score), figures = figures),
  "test-data/reference/statistics.json", digits = I(12), auto_unbox = TRUE, na = "null"
)
