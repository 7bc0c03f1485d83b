"""The test of changed dependence that JDINAC makes of its pairs."""

import numpy as np
import pandas as pd

from netmarker.errors import InputError
from netmarker.indeed.permutation import PermutationTest
from netmarker.indeed.standardise import network_data
from netmarker.parallel import Workers
from netmarker.settings import SIGNIFICANT_Q, Activity, Penalty, Permutation, Shape
from netmarker.steps.forecast import plan_networks
from netmarker.steps.inputs import Background, Inputs, ModelData
from netmarker.steps.perm_diffnet import PermDiffnetResult, edge_result
from netmarker.study.design import contrast

RELATION, LEVELS, UNPROVEN = "changed relation", "own levels", "unproven"


def shape_test(
    inputs: Inputs, settings: Shape, workers: Workers, cohorts: ModelData | None = None
) -> PermDiffnetResult | list[str]:
    """The test of all pairs, or notes on why there is none.

    The selected pairs alone cannot be tested, since the same samples selected them.
    """
    if not settings.shape_permutations:
        return []
    groups = contrast(inputs.prepared.study, inputs.design)
    most = settings.shape_features if settings.shape_features < len(groups.study.features) else None
    permutation = Permutation(settings.shape_permutations, association="shape", seed=settings.seed)
    try:
        workers = plan_networks(groups, None, 8 * permutation.permutations, workers, most)
        test = PermutationTest(network_data(groups, most=most), {}, permutation, workers)
    except InputError as error:
        return [f"The pairs have no q-values. {error.message}"]
    return edge_result(test, test.run(), Activity(), Background(inputs.noted, cohorts), Penalty(), workers)


def with_evidence(pairs: pd.DataFrame, test: PermDiffnetResult) -> pd.DataFrame:
    """Scored pairs with their p_value and q_value, and the ``basis`` on which each tells the groups apart."""
    ends = ["feature_a", "feature_b"]
    tested = pairs.merge(test.edges[[*ends, "p_value", "q_value"]], "left", ends)
    kinds = [tested.q_value <= SIGNIFICANT_Q, tested.marginal_score > tested.dependence_score]
    return tested.assign(basis=np.select(kinds, [RELATION, LEVELS], UNPROVEN))
