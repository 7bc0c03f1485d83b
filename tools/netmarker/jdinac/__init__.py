"""JDINAC (Ji et al. 2017): pair densities, screening and the ensemble of splits."""
