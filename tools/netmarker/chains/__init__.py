"""The two whole analyses: their steps in order, nested cross-validation, resuming."""
