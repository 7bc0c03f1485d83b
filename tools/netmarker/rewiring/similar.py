"""Groups of near-identical sets, which a collection such as Reactome has many of."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from netmarker.rewiring.set_networks import FeatureSet

SHARED = 0.6


def representatives(sets: Sequence[FeatureSet]) -> list[str]:
    """Each set's own name, or that of an earlier one that has ``SHARED`` of their joint members in common.

    Regulators with the same targets are still different regulators.

    >>> members = {"a": [0, 1, 2, 3], "b": [0, 1, 2, 3, 4], "c": [3, 4, 5]}
    >>> representatives([FeatureSet(name, "set", np.array(each)) for name, each in members.items()])
    ['a', 'a', 'c']
    """
    sizes = np.array([len(each.members) for each in sets])
    members = np.concatenate([each.members for each in sets])
    holders = sparse.csr_array((np.ones(len(members)), (members, np.repeat(np.arange(len(sets)), sizes))))
    chosen, is_open = np.arange(len(sets)), np.array([each.kind == "set" for each in sets])
    for index, each in enumerate(sets):
        if is_open[index]:
            shared = np.bincount(holders[each.members].indices, minlength=len(sets))
            alike = is_open & (shared >= SHARED * (sizes + sizes[index] - shared))
            chosen[alike], is_open[alike] = index, False
    return [sets[index].name for index in chosen.tolist()]
