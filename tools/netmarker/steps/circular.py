"""Features that were chosen from a scan of the very samples on which they are now tested.

A list of ids does not say where it came from. So a short scan is made of the whole matrix, to see whether the
list is its top.
"""

from contextlib import suppress
from dataclasses import replace

from netmarker.errors import InputError
from netmarker.indeed.standardise import network_data
from netmarker.parallel import Workers
from netmarker.rewiring.scan import Scan
from netmarker.settings import Permutation
from netmarker.steps.inputs import Inputs
from netmarker.study.design import contrast

CIRCULAR = (
    "The features of --features are nearly those that rewire-scan ranks highest in these same samples. If "
    "they were chosen that way, the p-values and q-values of rewiring are not valid: test them in another "
    "cohort."
)
_PERMUTATIONS = 60
_MOST_WORK = 2e10
_NEAR_TOP, _MOST_OF_THEM, _BY_CHANCE = 3, 0.7, 0.005


def chosen_by_scan(inputs: Inputs, workers: Workers) -> bool:
    """Whether most chosen features are in the scan's top, as hardly any list of their number would be."""
    samples, features = len(inputs.train.samples), len(inputs.train.features)
    if not inputs.features or features * samples * min(samples, features) > _MOST_WORK:
        return False
    if (chosen := inputs.prepared.study.features.index).size > features / 2:
        return False
    whole = replace(inputs, features=None, recipe=replace(inputs.recipe, top_variable=None))
    with suppress(InputError):
        data = network_data(contrast(whole.prepared.study, inputs.design), plain=True)
        scan = Scan(data, Permutation(_PERMUTATIONS), Workers(workers.threads))
        is_chosen = scan.judge(scan.tally())[0].feature.isin(chosen).to_numpy()
        count = is_chosen.sum()
        top = max(count, min(_NEAR_TOP * count, len(is_chosen) // 2))
        if count and (within := is_chosen[:top].sum()) >= _MOST_OF_THEM * count:
            from scipy.stats import hypergeom

            return bool(hypergeom.sf(within - 1, len(is_chosen), count, top) < _BY_CHANCE)
    return False
