"""INDEED (Zuo et al. 2016): differential expression, networks, permutation test, activity score."""
