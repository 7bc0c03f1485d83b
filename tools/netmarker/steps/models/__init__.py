"""The results of l1-classify and survival-eval: any model, fitted or applied, with its predictions."""

from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from msgspec import Struct, field

from netmarker.errors import counted
from netmarker.rules import LABELS
from netmarker.steps.models.metrics import (
    ClassMetrics,
    MulticlassMetrics,
    Numbers,
    QuantityMetrics,
    SurvivalMetrics,
    span,
)
from netmarker.steps.result import Content, Result, StudySize, TableFile
from netmarker.storage.archive import pack
from netmarker.storage.record import Provenance
from netmarker.validation.absolute_risk import absolute_risk
from netmarker.validation.concordance import metric_name
from netmarker.validation.model import Model
from netmarker.validation.outcomes.base import Evaluation, Outcome
from netmarker.validation.outcomes.classes import Classes
from netmarker.validation.outcomes.groups import Groups
from netmarker.validation.outcomes.quantity import Quantity
from netmarker.validation.outcomes.survival import Survival

MOST_SHOWN = 50
"""A formula of more features is only in its own file."""
NO_METRIC = (
    "No performance is measured, as that needs samples of known outcome that took no part in the fit: "
    "give --test-matrix and --test-samples, or run the whole of INDEED or JDINAC with --cv 5."
)
_VERDICTS = {
    "better": "beat",
    "worse": "did worse than",
    "unclear": "did not clearly differ from",
    "same features": "chose the same features as",
}


class Rival(Struct, omit_defaults=True):
    """Another ranking's AUC or concordance, and the activity score's lead over it."""

    ranking: str
    difference: float
    interval: list[float]
    verdict: str
    auc: float | None = None
    concordance: float | None = None


class PenaltyCurve(Struct):
    lambdas: list[float] = field(name="lambda")
    deviance: list[float | None]
    standard_error: list[float | None]
    chosen: float


class SmallestPanel(Struct):
    """The least ``size`` within a standard error of the best. There is none if no size beat chance."""

    size: int | None
    features: list[str]
    formula: list[str]
    sizes: dict[str, list[Any]]

    @property
    def table(self) -> pd.DataFrame:
        """panel-sizes.tsv"""
        return pd.DataFrame(self.sizes)


class ModelResult(Result, kw_only=True):
    """A saved model that was applied has no ``study``. ``obstacle`` says why ``test`` is absent."""

    outcome: ClassVar[type[Outcome]]
    model_name: ClassVar[str]
    model_file: ClassVar[str]
    formula_file: ClassVar[str] = "formula.txt"
    terms: ClassVar[TableFile]
    predictions: ClassVar[TableFile]
    rankings: ClassVar[TableFile]
    model: str
    selected_count: int = field(name="selected")
    cutoff: float
    test: ClassMetrics | SurvivalMetrics | MulticlassMetrics | QuantityMetrics | None = None
    obstacle: str | None = None
    cross_validated: bool | None = None
    study: StudySize | None = None
    candidates: int | None = None
    refitted: bool | None = None
    rivals: list[Rival] | None = field(default=None, name="comparison")
    lambda_cv: PenaltyCurve | None = None
    formula: list[str] | None = None
    panel: SmallestPanel | None = None
    rival_curves: dict[str, dict[str, dict[str, Numbers]]] | None = None

    @classmethod
    def of(
        cls,
        model: Model,
        judged: Evaluation,
        provenance: Provenance,
        content: dict[str, Content],
        **keys: Any,
    ) -> Self:
        """``content`` and ``keys`` are what only this kind of model has."""
        terms, applied = model.coefficients(), "model" in provenance.inputs
        result = cls(
            model=model.kind if model.kind in ("jdinac", "products") else "linear",
            selected_count=terms.feature[~terms.kind.isin(["covariate", "intercept"])].nunique(),
            cutoff=model.cutoff,
            test=judged.figures,  # type: ignore[arg-type]  # `recorded` gives it its type.
            obstacle=judged.obstacle,
            **cls.outcome_keys(model, terms) | keys,
        )
        content = {
            cls.terms.name: terms,
            cls.predictions.name: judged.table,
            **cls.more_tables(model, judged),
            **content,
        }
        if not applied:
            # A model owes nothing to the test cohort's outcomes, so neither do its bytes.
            content[cls.model_file] = lambda: pack(cls.executable, Provenance(provenance.settings), model)
        role = f"saved-{model.kind}-model" if applied else f"{model.kind}-model"
        return result.recorded(provenance.noting(judged.notes), content, role)

    @classmethod
    def outcome_keys(cls, model: Model, terms: Any) -> dict[str, Any]:
        """The keys that only this outcome's models have. It may add columns to ``terms``."""
        raise NotImplementedError

    @classmethod
    def more_tables(cls, model: Model, judged: Evaluation) -> dict[str, pd.DataFrame]:
        return {}

    @property
    def fit_sentences(self) -> list[str]:
        if self.study is None:
            count = self.predictions[self.outcome.prediction].count()
            return [f"Applied the saved model to {counted(count, 'sample')}."]
        terms = "products of two features" if self.model == "products" else "features"
        refit = ", and was refitted without the penalty" if self.refitted else ""
        kept = f"{self.selected_count:,} of {self.candidates:,} {terms}"
        limit = f", with a limit of {size:,}" if (size := self.settings.get("panel")) else ""
        return [f"The {self.model_name} model kept {kept}{limit}{refit}."]

    @property
    def panel_sentences(self) -> list[str]:
        if self.panel is None:
            return []
        if self.panel.size is None:
            return ["In the training cohort, no panel of features clearly did better than chance."]
        if not self.panel.size:
            return ["In the training cohort, the covariates alone did about as well as any panel."]
        row = self.panel.table.set_index("size").loc[self.panel.size]
        metric, size = row.index[0], counted(len(self.panel.features), "feature")
        value = self.test and f"{metric_name(metric)} {row[metric]:.2f} ({span([row.low, row.high])})"
        return [
            f"The smallest panel within a standard error of the best, in the training cohort, has {size}."
            + (f" In the test cohort it has {value}." if self.test else "")
        ]

    def performance(self, *, in_folds: bool = False) -> list[str]:
        if self.test:
            return self.test.sentences()
        if self.obstacle:
            return [f"Test cohort: no performance can be measured, as {self.obstacle}."]
        return [] if in_folds or self.cross_validated or self.study is None else [NO_METRIC]

    @property
    def comparison(self) -> list[str]:
        if not self.rivals or not self.test:
            return []
        if all(rival.verdict == "same features" for rival in self.rivals):
            return ["Every ranking's top holds all the features, so give a smaller --top to compare them."]
        metric = self.test.headline.metric
        clauses = [
            f"{_VERDICTS[rival.verdict]} {'' if rival.ranking == 'random' else 'ranking by '}"
            f"{LABELS[rival.ranking]} ({metric_name(metric)} {getattr(rival, metric):.2f})"
            for rival in self.rivals
        ]
        wins = sum(rival.verdict == "better" for rival in self.rivals)
        extent = "all" if wins == len(self.rivals) else "only some" if wins else "none"
        own = self.rankings.iloc[0]
        return [
            f"The network ranking beat {extent} of the others. With its top {len(own.features):,} "
            f"({metric_name(metric)} {own[metric]:.2f}), it {'; '.join(clauses)}."
        ]

    def summary(self) -> list[str]:
        study = [self.study.sentence] if self.study else []
        return [*study, *self.fit_sentences, *self.performance(), *self.panel_sentences, *self.comparison]


class CoxResult(ModelResult, kw_only=True):
    executable, roles = "survival-eval", ("cox-model", "saved-cox-model")
    outcome, model_name, model_file = Survival, "Cox", "cox-model.npz"
    terms, predictions = TableFile("cox.tsv"), TableFile("risk.tsv")
    rankings, absolute_risks = TableFile("survival-comparison.tsv"), TableFile("absolute-risk.tsv")
    formula_file = "cox-formula.txt"
    test: SurvivalMetrics | None = None
    horizon: float | None = None
    time_unit: str | None = None

    @classmethod
    def outcome_keys(cls, model: Model, terms: Any) -> dict[str, Any]:
        with np.errstate(over="ignore"):
            terms.insert(2, "hazard_ratio", np.exp(terms.coefficient))
        return {"horizon": model.facts.horizon, "time_unit": model.facts.time_unit} if model.facts else {}

    @classmethod
    def more_tables(cls, model: Model, judged: Evaluation) -> dict[str, pd.DataFrame]:
        if (facts := model.facts) is None:
            return {}
        risks = absolute_risk(judged.table.risk_score.to_numpy(), facts)
        return {
            cls.absolute_risks.name: judged.table[["sample", "cohort"]].assign(
                horizon=facts.horizon, absolute_risk=risks
            )
        }

    @property
    def when(self) -> str:
        return f"{self.horizon:g} {self.time_unit}" if self.time_unit else f"time {self.horizon:g}"


class _L1Result(ModelResult, kw_only=True):
    model_file = "classifier.npz"
    terms, predictions = TableFile("coefficients.tsv"), TableFile("predictions.tsv")
    rankings = TableFile("classifier-comparison.tsv")


class MulticlassResult(_L1Result, kw_only=True):
    executable, roles = "l1-classify", ("multiclass-model", "saved-multiclass-model")
    outcome, model_name = Classes, "logistic"
    levels: list[str]
    test: MulticlassMetrics | None = None

    @classmethod
    def outcome_keys(cls, model: Model, terms: Any) -> dict[str, Any]:
        return {"levels": model.intake.levels}


class QuantityResult(_L1Result, kw_only=True):
    executable, roles = "l1-classify", ("linear-model", "saved-linear-model")
    outcome, model_name = Quantity, "linear"
    exposure: str
    intercept: float
    test: QuantityMetrics | None = None

    @classmethod
    def outcome_keys(cls, model: Model, terms: Any) -> dict[str, Any]:
        return {"exposure": model.intake.design.exposure, "intercept": model.reported_intercept}


class ClassifierResult(_L1Result, kw_only=True):
    executable = "l1-classify"
    roles: ClassVar[tuple[str, ...]] = (
        "logistic-model",
        "products-model",
        "saved-logistic-model",
        "saved-products-model",
        "saved-jdinac-model",
    )
    outcome, model_name = Groups, "logistic"
    case: str
    control: str
    intercept: float | None = None
    test: ClassMetrics | None = None

    @classmethod
    def outcome_keys(cls, model: Model, terms: Any) -> dict[str, Any]:
        case, control = model.intake.design.group_names
        return {"case": case, "control": control, "intercept": model.reported_intercept}


RESULT_OF: dict[type[Outcome], type[ModelResult]] = {
    kind.outcome: kind for kind in (ClassifierResult, MulticlassResult, QuantityResult, CoxResult)
}
