"""Several layers of one study side by side, for multi-omics networks."""

from collections import Counter

import numpy as np
import pandas as pd

from netmarker.errors import InputError, listing
from netmarker.study.prepare import ZERO_VALUE
from netmarker.study.study import Study


def clashing_ids(layers: dict[str, Study]) -> set[str]:
    counts = Counter(feature for layer in layers.values() for feature in layer.feature_ids)
    return {feature for feature, count in counts.items() if count > 1}


def join_layers(layers: dict[str, Study], clashing: set[str]) -> Study:
    """Join layers on the samples that all have. A clashing feature id becomes ``layer:id``."""
    first = next(iter(layers.values()))
    if len(layers) == 1:
        return first
    shared = sorted(set.intersection(*(set(layer.sample_ids) for layer in layers.values())))
    if not shared:
        shown = "; ".join(f"{name} has {listing(layer.sample_ids, 2)}" for name, layer in layers.items())
        raise InputError(f"--matrix: no sample is in every layer ({shown}). They need the same sample ids.")
    samples = pd.DataFrame(index=pd.Index(shared))
    values, features = [], []
    for name, layer in layers.items():
        part = layer.take_samples(layer.samples.index.get_indexer(shared))
        sheet = part.samples.rename(columns={ZERO_VALUE: f"{ZERO_VALUE}_{name}"})
        samples = samples.join(sheet.drop(columns=samples.columns, errors="ignore"))
        ids = [f"{name}:{feature}" if feature in clashing else feature for feature in part.feature_ids]
        features.append(part.features.set_axis(ids).assign(layer=name))
        values.append(part.values)
    return Study(np.hstack(values), samples, pd.concat(features), sheet=first.sheet).sorted()
