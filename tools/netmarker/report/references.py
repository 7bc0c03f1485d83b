"""The publications that the methods text cites."""

from netmarker.report.content import Work

FALSE_DISCOVERY = Work(
    "Benjamini and Hochberg 1995",
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach"
    " to multiple testing. J R Stat Soc B 57, 289-300.",
)
DELONG = Work(
    "DeLong et al. 1988",
    "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or more correlated "
    "receiver operating characteristic curves: a nonparametric approach. Biometrics 44, 837-845.",
)
GRAPHICAL_LASSO = Work(
    "Friedman et al. 2008",
    "Friedman J, Hastie T, Tibshirani R (2008). Sparse inverse covariance estimation with the graphical "
    "lasso. Biostatistics 9, 432-441.",
)
JDINAC = Work(
    "Ji et al. 2017",
    "Ji J, He D, Feng Y, He Y, Xue F, Xie L (2017). JDINAC: joint density-based non-parametric differential "
    "interaction network analysis and classification using high-dimensional sparse omics data. "
    "Bioinformatics 33, 3080-3087.",
)
ELASTIC_NET = Work(
    "Zou and Hastie 2005",
    "Zou H, Hastie T (2005). Regularization and variable selection via the elastic net. J R Stat Soc B 67, "
    "301-320.",
)
PRECONDITIONING = Work(
    "Paul et al. 2008",
    "Paul D, Bair E, Hastie T, Tibshirani R (2008). “Preconditioning” for feature selection and regression "
    "in high-dimensional problems. Ann Stat 36, 1595-1618.",
)
DECISION_CURVE = Work(
    "Vickers and Elkin 2006",
    "Vickers AJ, Elkin EB (2006). Decision curve analysis: a novel method for evaluating prediction models. "
    "Med Decis Making 26, 565-574.",
)
BLUS = Work(
    "Theil 1965",
    "Theil H (1965). The analysis of disturbances in regression analysis. J Am Stat Assoc 60, 1067-1079.",
)
LOUVAIN = Work(
    "Blondel et al. 2008",
    "Blondel VD, Guillaume JL, Lambiotte R, Lefebvre E (2008). Fast unfolding of communities in large "
    "networks. J Stat Mech 2008, P10008.",
)
LASSO = Work(
    "Tibshirani 1996",
    "Tibshirani R (1996). Regression shrinkage and selection via the lasso. J R Stat Soc B 58, 267-288.",
)
COX_LASSO = Work(
    "Tibshirani 1997",
    "Tibshirani R (1997). The lasso method for variable selection in the Cox model. Stat Med 16, 385-395.",
)
INDEED = Work(
    "Zuo et al. 2016",
    "Zuo Y, Cui Y, Di Poto C, Varghese RS, Yu G, Li R, Ressom HW (2016). INDEED: Integrated differential "
    "expression and differential network analysis of omic data for biomarker discovery. Methods 111, 12-20.",
)
