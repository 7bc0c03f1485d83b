import numpy as np
import pytest


@pytest.fixture(scope="session")
def tied():
    """Ten features, of which the first four share as much of one factor as each sample's strength says."""

    def draw(strength, seed=0):
        rng, strength = np.random.default_rng(seed), np.asarray(strength, dtype=float)[:, None]
        values = rng.normal(size=(len(strength), 10))
        values[:, :4] = np.sqrt(1 - strength) * values[:, :4] + np.sqrt(strength) * rng.normal(
            size=strength.shape
        )
        return values

    return draw


@pytest.fixture(scope="session")
def contents():
    return lambda folder: {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
