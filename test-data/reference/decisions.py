"""Reference values under censoring, and for decision curves. Needs scikit-survival and dcurves.

From the repository's root, after clinical.R: python test-data/reference/decisions.py
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from dcurves import dca
from sksurv.metrics import brier_score, cumulative_dynamic_auc
from sksurv.util import Surv

FOLDER, HORIZON, THRESHOLDS = Path(__file__).parent, 4, np.arange(1, 100) / 100
known, sheet = (
    json.loads((FOLDER / "clinical.json").read_text()),
    pd.read_table(FOLDER.parent / "samples.tsv"),
)
score, risk = np.array(known["score"]), np.array(known["absolute_risk"])
sheet = sheet.assign(
    case=(sheet.group == "case") * 1, time=np.ceil(sheet.time * 4) / 4, p=1 / (1 + np.exp(-score)), risk=risk
)
fate = Surv.from_arrays(sheet.event == 1, sheet.time)


def net_benefit(outcome, model, **options):
    table = dca(sheet[[outcome, model, "time"]].copy(), outcome, [model], THRESHOLDS, **options)
    return table.net_benefit[table.model == model]


found = {
    "auc": cumulative_dynamic_auc(fate, fate, score, [HORIZON])[0][0],
    "brier": brier_score(fate, fate, 1 - risk[:, None], [HORIZON])[1][0],
    "of_classes": net_benefit("case", "p"),
    "at_prevalence": net_benefit("case", "p", prevalence=0.1),
    "of_survival": net_benefit("event", "risk", time=HORIZON, time_to_outcome_col="time"),
}
(FOLDER / "decisions.json").write_text(
    pd.Series(found).map(lambda each: np.array(each, float).tolist()).to_json() + "\n"
)
