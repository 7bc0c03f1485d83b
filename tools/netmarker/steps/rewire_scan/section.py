"""rewire-scan in the report."""

from netmarker.errors import counted
from netmarker.rules import PLAIN_MEANING
from netmarker.steps.draft import Draft
from netmarker.steps.rewire_scan import ScanResult
from netmarker.steps.rewired_features import Rewiring, show_rewired


def describe(result: ScanResult, draft: Draft) -> None:
    draft.facts.append(("Features in the scan", f"{result.feature_count:,}"))
    show_rewired(
        Rewiring("scan", result.table, "plain correlation", PLAIN_MEANING, result.circular),
        draft,
        result.overall,
    )
    draft.explain(
        "rewiring",
        f"A scan did this for the Pearson correlations of {counted(result.feature_count, 'feature')}, with "
        f"{counted(result.permutations, 'permutation')}.",
        "Its global p-value is Simes's, over the features.",
    )
