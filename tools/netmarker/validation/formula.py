"""A linear model as text, from which another laboratory can work out a prediction by hand."""

import numpy as np
import pandas as pd

from netmarker.validation.linear_models import OneAgainstRest, Signature
from netmarker.validation.model import Model
from netmarker.validation.preprocessor import Preprocessor

_SIZES = {
    "total": "its total",
    "median": "the median of its positive values",
    "pqn": "the median of its positive values' ratios to the training profile, which the model file holds",
}
_TRANSFORMS = {
    "log2": "Take log2 of each value. For a value of 0 or less, use the feature's floor.",
    "log-cpm": "Turn each count into log2((count + 0.5) / (the sample's total + 1) * 1e6).",
    "clr": "Replace each zero by half of the sample's smallest positive value, take natural logarithms, and "
    "subtract their mean.",
    "rank-normal": "Turn each value into its normal score among the training values. Only the model file "
    "holds those, so this step cannot be done by hand.",
}


def _number(value: float) -> str:
    return f"{value:.7g}"


def _preparation(intake: Preprocessor, own_scale: bool) -> list[str]:
    scale, steps = intake.preparation.scale, []
    recipe = scale.recipe
    if recipe.merge_duplicates:
        steps.append(f"Join the features that share an id by their {recipe.merge_duplicates}.")
    if recipe.rank:
        steps.append(f"Sum the taxa of each {recipe.rank}.")
    if recipe.sum_by:
        steps.append(f"Sum the cells that agree in {', '.join(recipe.sum_by)}.")
    if recipe.zero_as_missing:
        steps.append("Read a zero as missing.")
    if scale.by_sample:
        steps.append(f"Start from all {len(scale.features):,} features that the training cohort had.")
    if recipe.normalise:
        steps.append(
            f"Divide the sample by {_SIZES[recipe.normalise]}, and multiply it by {_number(scale.size)}."
        )
    if recipe.transform in _TRANSFORMS:
        steps.append(_TRANSFORMS[recipe.transform])
    if own_scale:
        batches = ", after centring each batch" if intake.design.batch else ""
        return [
            *steps,
            "The model was made for cohorts that are standardised on their own. So in place of the numbers "
            f"below, use your own cohort's median, mean and standard deviation (with divisor n){batches}.",
        ]
    if intake.design.batch:
        steps.append("Subtract the offset of the sample's batch, if that is a training batch.")
    return steps


def _features(model: Signature | OneAgainstRest) -> list[str]:
    """A line for each feature's standardised value."""
    scaling, preparation = model.intake.scaling, model.intake.preparation
    fills = pd.Series(np.nan if preparation.fill is None else preparation.fill, preparation.features)
    floors, lines = pd.Series(preparation.scale.floor, preparation.scale.features), []
    for number, column in enumerate(pd.Index(scaling.features).get_indexer(model.features)):
        feature, mean, spread = scaling.features[column], scaling.mean[column], scaling.deviation[column]
        z = f"(x{number + 1} {'-' if mean >= 0 else '+'} {abs(mean):.10g}) / {_number(spread)}"
        z = f"min(max({z}, -{model.clip:g}), {model.clip:g})" if model.clip else z
        fill = scaling.median[column] if np.isnan(fills[feature]) else fills[feature]
        about = [f"x{number + 1} is {feature}", f"if missing, {_number(fill)}"]
        if preparation.scale.recipe.transform == "log2":
            about.append(f"floor {_number(floors[feature])}")
        if scaling.offsets is not None:
            offsets = zip(scaling.batches, scaling.offsets[:, column], strict=True)
            about += [f"offset in {batch} {_number(offset)}" for batch, offset in offsets]
        lines.append(f"z{number + 1} = {z}, where {'; '.join(about)}")
    return lines


def _covariates(intake: Preprocessor) -> list[str]:
    meanings = [
        meaning
        for each in intake.coding
        for meaning in [f"1 if {each.name} is {level}, and else 0" for level in each.levels[1:]]
        or [each.name]
    ]
    return [f"c{number + 1} is {meaning}" for number, meaning in enumerate(meanings)]


def _sum(model: Signature) -> str:
    names = [f"c{number + 1}" for number in range(len(model.covariate_terms))]
    names += [f"z{number + 1}" for number in range(len(model.features))]
    terms = zip(model.weights, names, strict=True)
    return " ".join(
        [
            _number(model.intercept),
            *(f"{'+' if w > 0 else '-'} {_number(abs(w))} * {x}" for w, x in terms if w),
        ]
    )


def formula(model: Model, test_scale: str | None) -> list[str]:
    """The steps in order. Its numbers have seven digits, and a mean, which is subtracted, ten."""
    assert isinstance(model, Signature | OneAgainstRest)
    design, facts = model.intake.design, model.facts
    lines = [
        *_preparation(model.intake, test_scale == "cohort"),
        *_features(model),
        *_covariates(model.intake),
    ]
    if isinstance(model, OneAgainstRest):
        lines += [f"score of {level} = {_sum(own)}" for level, own in model.parts.items()]
        return [*lines, "Take 1 / (1 + exp(-score)) for each group, and divide these by their sum."]
    lines.append(f"score = {_sum(model)}")
    if model.survival and facts:
        when = f"{facts.horizon:g} {facts.time_unit}" if facts.time_unit else f"time {facts.horizon:g}"
        return [*lines, f"risk of an event by {when} = 1 - exp(-{_number(facts.hazard)} * exp(score))"]
    if design.exposure:
        return [*lines, f"predicted {design.exposure} = score"]
    return [*lines, f"probability of {design.group_names[0]} = 1 / (1 + exp(-score))"]
