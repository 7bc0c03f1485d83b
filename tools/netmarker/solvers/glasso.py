"""The graphical lasso: a sparse precision matrix from a correlation matrix.

There is no warm start: every fit begins from its own correlation matrix.
"""

import threading
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky

from netmarker.arrays import Floats, Ints
from netmarker.errors import ConvergenceError
from netmarker.solvers import _glasso

TOLERANCE = 1e-4
"""The error aimed at in each partial correlation."""
_ROUGH = 1e-3
_SINGLE_PRECISION = 2.5e-6
"""The fitted covariance must be right to about penalty x tolerance. Below this, that takes doubles."""
_held = threading.local()
"""Each thread's matrices for its permutations. Fresh memory would cost a third of a large fit's time."""


@dataclass(frozen=True, eq=False)
class GlassoFit:
    """A fitted network. It holds a features x features matrix, so keep `edges()` rather than many fits."""

    _keys: Ints
    _partial_correlations: Floats
    _diagonal: Floats
    _covariance: NDArray[np.floating]

    def edges(self) -> tuple[Ints, Floats]:
        """The non-zero pairs as sorted keys, i * p + j with i < j, and their partial correlations."""
        return self._keys, self._partial_correlations

    @property
    def precision(self) -> Floats:
        """The dense, symmetric precision matrix."""
        first, second = np.divmod(self._keys, len(self._diagonal))
        root = np.sqrt(self._diagonal)
        precision = np.diag(self._diagonal)
        precision[first, second] = precision[second, first] = (
            -self._partial_correlations * root[first] * root[second]
        )
        return precision

    def log_det(self) -> float:
        """The log determinant of the precision matrix.

        It comes from the fitted covariance, which is positive definite at any tolerance.
        """
        factor = cholesky(self._covariance.T, check_finite=False)  # NumPy's has no single precision
        return -2 * float(np.log(factor.diagonal(), dtype=np.float64).sum())


def unit_columns(rows: Floats, out: Floats | None = None) -> Floats:
    """The columns at unit length. One of zeros stays so."""
    length = np.sqrt(np.einsum("ij,ij->j", rows, rows))
    return np.asarray(np.divide(rows, np.where(length > 1e-10, length, np.inf), out=out))


def correlation(rows: Floats) -> Floats:
    """The correlation matrix of rows that need no centring. A feature of zeros stands alone."""
    if len(rows) > rows.shape[1]:
        matrix: Floats = rows.T @ rows
        length = np.sqrt(matrix.diagonal())
        scale = 1 / np.where(length > 1e-10, length, np.inf)
        matrix *= np.outer(scale, scale)
    else:
        unit = unit_columns(rows)
        matrix = unit.T @ unit
    np.fill_diagonal(matrix, 1)
    return matrix


def graphical_lasso(correlation: Floats, penalty: float, *, tolerance: float = TOLERANCE) -> GlassoFit:
    """Minimise tr(SΘ) − log det Θ + λ Σ|θij| over precision matrices Θ.

    Parameters
    ----------
    correlation
        S, a symmetric positive semi-definite matrix with a unit diagonal. It may be singular.
    penalty
        λ, above 0. It falls on the diagonal too, as in R's glasso.
    tolerance
        The error aimed at in each partial correlation.

    Raises
    ------
    ConvergenceError
        If the tolerance is not reached.

    References
    ----------
    Friedman, Hastie and Tibshirani (2008), Biostatistics 9, 432-441.

    Examples
    --------
    >>> correlation = np.array([[1, 0.6, 0.1], [0.6, 1, 0.1], [0.1, 0.1, 1]])
    >>> keys, partial_correlations = graphical_lasso(correlation, 0.25).edges()
    >>> keys, partial_correlations.round(3)
    (array([1]), array([0.28]))
    """
    if not 0 < penalty < np.inf:
        raise ValueError(f"The penalty must be a number above 0, not {penalty}.")
    if correlation.ndim != 2 or not 0 < correlation.shape[0] == correlation.shape[1]:
        raise ValueError(f"A correlation matrix is square, not of shape {correlation.shape}.")
    solution = None
    for single in (True, False) if penalty * tolerance >= _SINGLE_PRECISION else (False,):
        matrix, covariance = (_glasso.workspace(len(correlation), single) for _ in range(2))
        matrix[:, : len(correlation)] = correlation.T if correlation.flags.f_contiguous else correlation
        if solution := _glasso.solve(matrix, covariance, penalty, tolerance):
            break
    if solution is None:
        raise ConvergenceError(
            f"The graphical lasso did not converge on {len(correlation):,} features at a penalty of "
            f"{penalty:.3g}. Use a larger penalty."
        )
    return GlassoFit(*solution, covariance[:, : len(correlation)])


def rough_edges(rows: Floats, penalty: float) -> tuple[Ints, Floats]:
    """The edges of these rows' graphical lasso, to about 1e-3, which is enough for a permutation."""
    (samples, features), single = rows.shape, cast(Floats, rows.astype(np.float32))
    if getattr(_held, "features", 0) != features:
        _held.features, _held.matrices = features, [_glasso.workspace(features, True) for _ in range(2)]
    matrix, covariance = _held.matrices
    if samples > features:
        matrix[:, :features] = correlation(single)
    else:
        # With a copy, BLAS fills both triangles. NumPy would mirror one, which takes far longer.
        unit = unit_columns(single, single)
        np.matmul(unit.T, unit.copy(), out=matrix[:, :features])
        np.fill_diagonal(matrix, 1)
    if penalty * _ROUGH >= _SINGLE_PRECISION and (
        solution := _glasso.solve(matrix, covariance, penalty, _ROUGH)
    ):
        return solution[0], solution[1]
    return graphical_lasso(correlation(rows), penalty).edges()
