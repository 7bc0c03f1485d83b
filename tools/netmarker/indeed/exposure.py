"""An exposure as bands of samples, each with a level, a trend and a spread of its own.

A trend in level that is left in the values makes features correlate where it is steepest, and that reads as
rewiring. One curve for the whole range can miss a steep end, and knows nothing of spreads and floors. In
bands, all of these are taken out just as they are in groups.
"""

from dataclasses import replace

import numpy as np

from netmarker.arrays import Floats, Ints
from netmarker.study.covariates import orthonormal_basis
from netmarker.study.design import Contrast, centred_ranks

MOST_BANDS, SMALLEST_BAND = 8, 16
_SUBJECTS_A_TERM = 8


def in_bands(contrast: Contrast) -> Contrast:
    """The contrast with bands for groups, and with the terms of each band's trend among its covariates."""
    assert contrast.exposure is not None
    exposure, terms = contrast.exposure, orthonormal_basis(contrast.nuisance).shape[1]
    least = max(SMALLEST_BAND, 4 * (terms + 2))
    most = min(MOST_BANDS, len(np.unique(np.column_stack([contrast.subjects, exposure]), axis=0)) // least)
    band = _bands(exposure, contrast.subjects, most, least)
    trends, names = np.zeros((len(band), 3)), []
    for index in range(band.max() + 1):
        own, subjects = exposure[band == index], len(np.unique(contrast.subjects[band == index]))
        names.append(f"the exposure from {own.min():g} to {own.max():g}")
        # A band that spans much of the range, as a skewed exposure's last does, needs a curve.
        degree = min(2 + (np.ptp(own) > np.ptp(exposure) / 3), subjects // _SUBJECTS_A_TERM)
        scaled = (own - own.mean()) / (np.ptp(own) or 1)
        trends[band == index, : max(degree, 1)] = scaled[:, None] ** np.arange(1, max(degree, 1) + 1)
    return replace(
        contrast, levels=tuple(names), group=band, covariates=np.hstack([contrast.covariates, trends])
    )


def _bands(exposure: Floats, subjects: Ints, most: int, least: int) -> Ints:
    """Ties stay together, so a band can be small. There are then fewer bands."""
    ranks = centred_ranks(exposure) + 0.5
    for count in range(most, 1, -1):
        band = np.unique((ranks * count).astype(int), return_inverse=True)[1]
        sizes = np.bincount(np.unique(np.column_stack([band, subjects]), axis=0)[:, 0])
        if len(sizes) > 1 and sizes.min() >= least * 2 / 3:
            return band.astype(np.int64)
    # Two values alone are two groups.
    return (ranks > 0.5).astype(np.int64) * (len(np.unique(exposure)) == 2)
