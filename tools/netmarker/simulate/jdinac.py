"""The simulations of Ji et al. (2017), Bioinformatics 33:3080, section 2.1, and variations on them.

Each scenario takes the number of features, the samples in each group and a generator. It returns the
values (samples in rows, controls first), which samples are cases, and the pairs that truly differ.
The truth and the distributions depend on the sizes alone, so a second call gives a test cohort.
"""

from collections.abc import Callable

import numpy as np
import scipy  # which loads the slow scipy.signal only when it is used

from netmarker.arrays import Bools, Floats, Ints
from netmarker.errors import InputError

Simulated = tuple[Floats, Bools, Ints]

BLOCK = 10
_LAG = np.abs(np.subtract.outer(np.arange(BLOCK), np.arange(BLOCK)))


def _block(variance: float, covariance: float | Floats) -> Floats:
    return np.where(_LAG == 0, variance, covariance)


def _blocks(
    n_features: int, sizes: tuple[int, int], rng: np.random.Generator, control: Floats, case: Floats
) -> Simulated:
    """Gaussian features: a background with correlation 0.5^|i - j|, then two blocks that differ."""
    background = n_features - 2 * BLOCK
    if background < 0:
        raise InputError(
            f"This scenario changes two blocks of {BLOCK} features. Give --n-features 20 or more."
        )
    is_case = np.repeat([False, True], sizes)
    values = rng.standard_normal((len(is_case), n_features))
    if background:
        values[:, 1:background] *= np.sqrt(1 - 0.5**2)
        values[:, :background] = scipy.signal.lfilter([1], [1, -0.5], values[:, :background], axis=1)
    starts = (background, background + BLOCK)
    for start in starts:
        for rows, covariance in ((~is_case, control), (is_case, case)):
            block = (rows, slice(start, start + BLOCK))
            values[block] = values[block] @ np.linalg.cholesky(covariance).T
    changed = np.argwhere(np.triu(control != case, 1))
    return values, is_case, np.concatenate([changed + start for start in starts])


def _curve(
    n_features: int,
    n_per_group: int,
    rng: np.random.Generator,
    curve: Callable[[Floats], Floats],
    noise: float,
) -> Simulated:
    """Feature j is a noisy curve of feature j + p/2 in cases, and of an unseen variable in controls."""
    half = n_features // 2
    is_case = np.repeat([False, True], n_per_group)
    values = rng.uniform(-2, 2, (len(is_case), n_features))
    values[is_case, :half] = values[is_case, half : 2 * half]
    values[:, :half] = curve(values[:, :half]) + rng.normal(0, noise, (len(is_case), half))
    return values, is_case, np.column_stack([np.arange(half), half + np.arange(half)])


def _parabola(u: Floats) -> Floats:
    return u**2 - 4 / 3


def sign_flip(n_features: int, n_per_group: int, rng: np.random.Generator) -> Simulated:
    """Scenario 1: correlations of -0.5 in controls are 0.5 in cases."""
    control = _block(1, 0.5 * (-1.0) ** _LAG)
    return _blocks(n_features, (n_per_group, n_per_group), rng, control, _block(1, 0.5))


def gain(n_features: int, n_per_group: int, rng: np.random.Generator) -> Simulated:
    """Scenario 2: features that are independent in controls have a correlation of 0.7 in cases."""
    return _blocks(n_features, (n_per_group, n_per_group), rng, _block(1, 0), _block(1, 0.7))


def spread(n_features: int, n_per_group: int, rng: np.random.Generator) -> Simulated:
    """Scenario 3: the same correlations of 0.6, with five times the variance in cases."""
    return _blocks(n_features, (n_per_group, n_per_group), rng, _block(1, 0.6), _block(5, 3))


def quadratic(n_features: int, n_per_group: int, rng: np.random.Generator) -> Simulated:
    """Scenario 4: a parabola in cases, with no correlation, and noise of variance 1/4."""
    return _curve(n_features, n_per_group, rng, _parabola, 0.5)


def exponential(n_features: int, n_per_group: int, rng: np.random.Generator) -> Simulated:
    """Scenario 4 with an exponential curve."""
    return _curve(n_features, n_per_group, rng, np.exp, 0.5)


def noisy_quadratic(n_features: int, n_per_group: int, rng: np.random.Generator) -> Simulated:
    """Scenario 4 with noise of variance 4."""
    return _curve(n_features, n_per_group, rng, _parabola, 2)


def outliers(n_features: int, n_per_group: int, rng: np.random.Generator) -> Simulated:
    """Scenario 2, where 5% of the features each have 5% of the cases missing, and as many outlying."""
    values, is_case, truth = gain(n_features, n_per_group, rng)
    count = max(1, n_per_group // 20)
    for feature in rng.choice(n_features, n_features // 20, replace=False):
        missing, outlying = rng.choice(np.flatnonzero(is_case), (2, count), replace=False)
        values[missing, feature] = np.nan
        values[outlying, feature] = rng.choice([-1, 1], count) * rng.uniform(5, 10, count)
    return values, is_case, truth


def unbalanced(n_features: int, n_per_group: int, rng: np.random.Generator) -> Simulated:
    """Scenario 2 with as many samples in all, but five cases for each control."""
    controls = max(1, n_per_group // 3)
    return _blocks(n_features, (controls, 2 * n_per_group - controls), rng, _block(1, 0), _block(1, 0.7))


SCENARIOS: dict[str, Callable[[int, int, np.random.Generator], Simulated]] = {
    "jdinac-1": sign_flip,
    "jdinac-2": gain,
    "jdinac-3": spread,
    "jdinac-4": quadratic,
    "jdinac-exponential": exponential,
    "jdinac-variance": noisy_quadratic,
    "jdinac-outliers": outliers,
    "jdinac-unbalanced": unbalanced,
}
