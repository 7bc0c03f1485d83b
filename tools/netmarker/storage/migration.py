"""Records of version 0.1.0, given the keys that later records have."""

from contextlib import suppress
from typing import Any


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    """A damaged record comes back as it is, and is refused when its keys are checked."""
    if "role" not in record:
        with suppress(KeyError, TypeError, AttributeError):
            censored = any(note.startswith("Censored") for note in record["notes"])
            return {**record, "role": _role(record), "censored": censored}
    return record


def adopt_test_table(headers: dict[str, Any]) -> None:
    """A chain listed its test-de.tsv only as an input of the ranking. ``headers`` are one folder's."""
    chain, ranking = headers.get("indeed"), headers.get("activity-score")
    if chain and ranking and chain.steps is None and "test_pvalues" in ranking.inputs:
        chain.outputs["test-de.tsv"] = ranking.inputs["test_pvalues"]


def _role(record: dict[str, Any]) -> str:
    executable: str = record["executable"]
    if executable in ("cv", "y-randomise"):
        # Only JDINAC's chain scored accuracy.
        return f"jdinac-{executable}" if "accuracy" in record.get("observed", record) else executable
    if executable not in ("l1-classify", "survival-eval"):
        return executable
    linear = "cox" if executable == "survival-eval" else "logistic"
    kind = linear if record["model"] == "linear" else record["model"]
    return f"saved-{kind}-model" if "model" in record["inputs"] else f"{kind}-model"
