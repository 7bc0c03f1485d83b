"""L1 logistic and Cox models, their metrics, and the comparison of rankings."""
