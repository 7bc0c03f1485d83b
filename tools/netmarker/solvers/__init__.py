"""Compiled kernels: the graphical lasso and L1 paths. Arrays in, arrays out."""
