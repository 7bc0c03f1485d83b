"""Rewiring beyond one network's edges: a scan of every feature, and tests of sets of features."""
