"""The two differential-network methods that the JDINAC paper compares with. Both return pairs (i < j)."""

import numpy as np
from scipy import stats

from netmarker.arrays import Bools, Floats, Ints


def diffcorr(values: Floats, is_case: Bools, max_q: float = 0.1) -> Ints:
    """Fisher's z test of equal correlations (Fukushima 2013), with Benjamini-Hochberg's q-values."""
    pairs = np.triu_indices(values.shape[1], 1)
    groups = values[is_case], values[~is_case]
    case, control = (np.arctanh(np.corrcoef(group.T)[pairs]) for group in groups)
    z = (case - control) / np.sqrt(sum(1 / (len(group) - 3) for group in groups))
    return np.column_stack(pairs)[stats.false_discovery_control(2 * stats.norm.sf(np.abs(z))) <= max_q]


def dedn_path(a: Floats, b: Floats, bounds: Floats, steps: int = 150) -> list[Floats]:
    """For each bound λ, the Δ of least L1 norm with |a Δ b - (a - b)| <= λ in every cell.

    ADMM on the copies Z = Δ and R = a Δ b - (a - b). Its step in Δ is diagonal in their eigenvectors.
    """
    (alpha, u), (beta, v) = np.linalg.eigh(a), np.linalg.eigh(b)
    gain, rho = np.outer(alpha, beta), 10.0
    sparse, slack, dual_sparse, dual_slack = np.zeros((4, *a.shape))
    path = []
    for bound in bounds:
        for _ in range(steps):
            target = u.T @ (sparse - dual_sparse) @ v + gain * (u.T @ (a - b + slack - dual_slack) @ v)
            rotated = target / (1 + gain**2)
            delta = u @ rotated @ v.T + dual_sparse
            residual = u @ (gain * rotated) @ v.T - (a - b) + dual_slack
            dual_sparse, slack = np.clip(delta, -1 / rho, 1 / rho), np.clip(residual, -bound, bound)
            sparse, dual_slack = delta - dual_sparse, residual - slack
        path.append(sparse)
    return path


def dedn(values: Floats, is_case: Bools) -> Ints:
    """Direct estimation of the difference of precision matrices (Zhao et al. 2014), with λ chosen by AIC."""
    a, b = np.cov(values[is_case].T), np.cov(values[~is_case].T)
    path = dedn_path(a, b, np.abs(a - b).max() * np.geomspace(0.9, 0.1, 8))
    symmetric = [np.where(np.abs(delta) < np.abs(delta.T), delta, delta.T) for delta in path]

    def aic(delta: Floats) -> float:
        return len(values) * np.linalg.norm(a @ delta @ b - (a - b)) + 2 * np.count_nonzero(np.triu(delta))

    return np.argwhere(np.triu(min(symmetric, key=aic), 1))
