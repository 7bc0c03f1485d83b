"""Both methods as scikit-learn estimators, each with its preparation and its checks of new samples."""

import re
import warnings
from collections.abc import Callable
from dataclasses import field, make_dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import ClassifierTags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from netmarker.api.options import call_of
from netmarker.arrays import Floats
from netmarker.chains.chain import Chain
from netmarker.chains.indeed import Indeed
from netmarker.chains.jdinac import Jdinac
from netmarker.commands import COMMANDS
from netmarker.errors import InputError
from netmarker.jdinac.pairs import listed_pairs, mean_log_ratios, name_pairs
from netmarker.settings import OPTIONS, Kernel, Layout
from netmarker.steps.call import Call
from netmarker.steps.kde_pairs import PairStep
from netmarker.steps.models.saved import model_in
from netmarker.storage.archive import read_archive
from netmarker.storage.record import InMemory
from netmarker.study.sources import StudySource
from netmarker.validation.outcomes.groups import Groups
from netmarker.validation.preprocessor import NewSamples, Preprocessor

_SECTIONS = ("Single features", "Networks", "Ranking", "Densities", "Model", "Preparation")
_ALSO = ("covariates", "as_published", "test_scale", "seed", "threads")
_NOT = ("sum_by", "write_features", "random_sets")
_TWO_CLASSES = ClassifierTags(multi_class=False)
_CLASS, _SUBJECT = "class of y", "group of samples"


def _parameters(command: str) -> Any:
    """A base class whose parameters are the command's options. None stands for an option's own default.

    scikit-learn would take ``transform`` for a method, so that one is called ``transformation``.
    """
    options = [
        each for each in COMMANDS[command].options.values() if each.section in _SECTIONS or each.name in _ALSO
    ]
    names = [
        ("transformation" if each.name == "transform" else each.name, Any, field(default=None))
        for each in options
        if each.name not in _NOT
    ]
    return make_dataclass("Parameters", names, repr=False, eq=False, kw_only=True)


def _numbered(prefix: str, count: int) -> pd.Index:
    """Ids whose sorted order is their own."""
    return pd.Index([f"{prefix}{number:0{len(str(count - 1))}}" for number in range(count)])


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """A frame's columns are the features' ids, and its index the samples'. The second class is the case."""

    _command: str
    _intake: Preprocessor

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan, tags.target_tags.required = True, True
        tags.classifier_tags = _TWO_CLASSES
        return tags

    def _frame(self, x: Any, y: Any = "no_validation", **rules: Any) -> tuple[pd.DataFrame, Any]:
        """The checked values with their ids and any covariates of text, and the checked classes."""
        text, index = pd.DataFrame(), pd.Index([])
        if isinstance(x, pd.DataFrame):
            named = x.columns.isin(OPTIONS["covariates"].checked(self.covariates or ()))
            text, index = x.loc[:, named].select_dtypes(exclude="number"), x.index
            x = x.drop(columns=text.columns)
        checked = validate_data(self, x, y, dtype=np.float64, ensure_all_finite="allow-nan", **rules)
        values, y = checked if isinstance(checked, tuple) else (checked, None)
        if not index.is_unique or index.inferred_type != "string":
            index = _numbered("row ", len(values))
        frame = pd.DataFrame(
            values, index, getattr(self, "feature_names_in_", _numbered("x", values.shape[1]))
        )
        return frame.assign(**{name: cells.to_numpy() for name, cells in text.items()}), y

    def _call(self, x: Any, y: Any, groups: Any) -> tuple[Call, pd.Index]:
        frame, y = self._frame(x, y, ensure_min_samples=2, ensure_min_features=2)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(self.classes_)} class(es)."
            )
        frame[_CLASS], pair = np.array(["control", "case"])[codes], None
        if groups is not None:
            check_consistent_length(y, groups)
            subjects = pd.factorize(np.asarray(groups))[0]
            frame[pair := _SUBJECT] = [None if code < 0 else f"subject {code}" for code in subjects]
        options = self.get_params() | {"matrix": frame, "group": _CLASS, "case": "case", "pair": pair}
        options |= {"transform": options.pop("transformation"), "quiet": True}
        try:
            call = call_of(COMMANDS[self._command], options)
            return call, call.inputs.train.samples.index
        except InputError as error:
            renamed = re.sub(r"\btransform(?=[=:`])", "transformation", str(error))
            raise InputError(renamed.replace("lambda_", "lambdas")) from None

    def _new(self, x: Any, features: tuple[str, ...], compute: Callable[[NewSamples], Floats]) -> Floats:
        """Something computed for new samples, in their order. One that cannot be predicted is an error."""
        frame, _ = self._frame(x, reset=False)
        raw = StudySource(frame, None, Layout()).read(self._intake.design.covariates)
        # scikit-learn expects an estimator that takes NaN to predict a row with a gap or two.
        admitted = self._intake.admit(raw, features, self.test_scale)
        new = admitted.for_model(features, spare=2)
        for name, reason in new.reasons.dropna().items():
            raise InputError(f"No prediction for '{name}': {reason}. Leave it out, or see --test-scale.")
        for name, reason in admitted.for_model(features).reasons.dropna().items():
            warnings.warn(f"The prediction for '{name}' is doubtful: {reason}.", stacklevel=3)
        return np.asarray(compute(new)[new.study.samples.index.get_indexer(frame.index)])


class _Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    _chain: type[Chain]

    def __sklearn_tags__(self) -> Any:
        return replace(super().__sklearn_tags__(), classifier_tags=_TWO_CLASSES)

    def fit(self, X: Any, y: Any, groups: Any = None) -> Any:
        """``groups`` names each sample's subject, where some share one."""
        call, _ = self._call(X, y, groups)
        data = call.inputs.for_model(Groups, None)
        steps, result = self._chain(call).steps(data, call.workers, repeat=True)
        saved = InMemory("The model", result.file("classifier.npz"))
        self.model_ = model_in(read_archive(saved, result.executable))
        self._intake, self.coefficients_ = self.model_.intake, result.terms
        self.edges_ = next(step.edges for step in [*steps, result] if hasattr(step, "edges"))
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self, "model_")
        case = self._new(X, self.model_.features, lambda new: self.model_.predict(new.study, new.covariates))
        return np.column_stack([1 - case, case])

    def predict(self, X: Any) -> Any:
        is_case = self.predict_proba(X)[:, 1] > self.model_.cutoff
        return self.classes_[is_case.astype(int)]


class IndeedClassifier(_Classifier, _parameters("indeed")):  # type: ignore[misc]
    """All of INDEED, ending in its logistic model. The parameters are the keywords of `run_indeed`."""

    _command, _chain = "indeed", Indeed


class JdinacClassifier(_Classifier, _parameters("jdinac")):  # type: ignore[misc]
    """JDINAC's ensemble. The parameters are the keywords of `run_jdinac`."""

    _command, _chain = "jdinac", Jdinac


class PairDensities(TransformerMixin, _Estimator, _parameters("kde-pairs")):  # type: ignore[misc]
    """The pairs' log density ratios, for another learner. The parameters are the keywords of `kde_pairs`.

    ``fit_transform`` gives each training sample its ratios from the halves that left it out. ``transform``
    is for new samples, and on the training samples would let their classes leak.
    """

    _command = "kde-pairs"

    def fit(self, X: Any, y: Any, groups: Any = None) -> Any:
        call, self._ids = self._call(X, y, groups)
        data = call.inputs.for_model(Groups, None)
        densities = PairStep(data, call.settings(Kernel), call["pairs"], False, call.workers).estimate()
        self._densities, self._groups, self._intake = densities, data.groups, data.cohorts.intake
        features = len(data.cohorts.train.features)
        self._pairs = densities.kept_pairs() if call["pairs"] else listed_pairs(densities, features)
        self.pairs_ = name_pairs(data.cohorts.train.feature_ids, self._pairs)
        return self

    def fit_transform(self, X: Any, y: Any, groups: Any = None) -> Floats:
        rows = self.fit(X, y, groups)._groups.study.samples.index.get_indexer(self._ids)
        if (rows < 0).any():
            raise InputError(f"Sample '{self._ids[rows < 0][0]}' has no usable values. Leave it out.")
        return np.asarray(mean_log_ratios(self._groups, self._densities, self._pairs)[rows])

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self, "pairs_")
        ratios = partial(mean_log_ratios, self._groups, self._densities, self._pairs)
        return self._new(X, self._intake.scaling.features, lambda new: ratios(new.study.values))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return np.array([f"{a} × {b}" for a, b in self.pairs_.to_numpy()], dtype=object)
