"""glasso-fit: each group's network, at a given or a cross-validated penalty."""

import json
from typing import Any

import pandas as pd
from msgspec import field

from netmarker.errors import InputError
from netmarker.indeed.networks import fit_networks
from netmarker.indeed.penalty import GRID, Losses, PenaltyChoice, choose_penalty, shard_losses
from netmarker.indeed.standardise import NetworkData, network_data
from netmarker.settings import Penalty, Scope
from netmarker.steps.call import Call
from netmarker.steps.forecast import plan_networks
from netmarker.steps.result import Result, ShardResult, StudySize, TableFile
from netmarker.storage.record import Provenance, digest
from netmarker.storage.shards import read_shards
from netmarker.study.design import contrast


class NetworkResult(Result, kw_only=True):
    """The keys of any step that fits networks. ``censored`` says that floors were evened out."""

    method = "INDEED"
    study: StudySize
    lambdas: dict[str, float] = field(name="lambda")
    features: list[str]
    left_out: dict[str, str]
    censored: bool


class GlassoFitResult(NetworkResult, kw_only=True):
    executable = "glasso-fit"
    own_lambdas: dict[str, float] = field(name="lambda_cv")
    edge_counts: dict[str, int] = field(name="edges")
    study_key: str
    curves = TableFile("lambda-cv.tsv")

    @property
    def finding(self) -> str:
        how = "by cross-validation" if self.own_lambdas else "as given"
        each = (
            f"{name}: penalty {self.lambdas[name]:g}, {count:,} edges"
            for name, count in self.edge_counts.items()
        )
        return f"Networks of {len(self.features):,} features, penalty {how}. {'; '.join(each)}."

    def summary(self) -> list[str]:
        return [self.study.sentence, self.finding]

    def lambdas_for(self, data: NetworkData, provenance: Provenance) -> dict[str, float]:
        """The penalties, which must have been chosen for this very study."""
        names = ("transform", "normalise", "covariates", "batch")
        differing = [
            f"--{name}" for name in names if self.settings.get(name) != provenance.settings.get(name)
        ]
        if differing or self.study_key != _study_key(data):
            other = " and ".join(differing) or "samples, groups or features"
            raise InputError(
                f"{self.place} was fitted with other {other}. Give glasso-fit the same study and options, or "
                "give the penalty itself with --lambda."
            )
        return {level: self.lambdas[level] for level in data.contrast.levels}


def run(call: Call) -> None:
    settings = call.settings(Penalty)
    if len(settings.lambdas) > 1 and call["case"] is None and call["horizon"] is None:
        raise InputError("A second --lambda is for the control group, so it needs --case.")
    groups = contrast(call.inputs.prepared.study, call.inputs.design, directed=False)
    most = network_limit(call)
    workers = plan_networks(groups, settings.lambdas, len(groups.levels), call.workers, most)
    data = network_data(groups, as_published=settings.as_published, most=most)
    of_shards = call.inputs.noted.using(settings, {"network_features": most})
    if shard := call["shard"]:
        call.deliver(
            ShardResult.of("glasso-fit", of_shards, shard, shard_losses(data, settings, workers, shard))
        )
        return
    parts = read_shards(call["merge"], "glasso-fit", of_shards, Losses) if call["merge"] else []
    losses = Losses({name: loss for part in parts for name, loss in part.known.items()})
    choice = choose_penalty(data, settings, workers, losses)
    call.deliver(
        fit_result(data, choice, fit_networks(data, choice.lambdas, workers), settings, call.inputs.noted)
    )


def network_limit(call: Call) -> int | None:
    """A single step takes all the features, unless it is told otherwise."""
    scope, inputs = Scope(call["network_features"] or "all"), call.inputs
    return scope.limit(len(inputs.prepared.study.features), chosen=inputs.has_chosen_features)


def fit_result(
    data: NetworkData, choice: PenaltyChoice, edges: pd.DataFrame, settings: Penalty, provenance: Provenance
) -> GlassoFitResult:
    rows = [
        (level, penalty, loss, error, int(penalty == curve.chosen))
        for level, curve in choice.curves.items()
        for penalty, loss, error in zip(curve.lambdas, curve.loss, curve.standard_error, strict=True)
    ]
    curves = pd.DataFrame(rows, columns=["group", "lambda", "loss", "standard_error", "chosen"])
    notes = [
        f"The held-out loss of '{level}' still fell at the smallest penalty tried, {GRID[-1]}, as it does "
        "when features are duplicates or sum to a constant."
        for level, curve in choice.curves.items()
        if curve.lambdas[curve.loss.argmin()] == GRID[-1]
    ]
    result = GlassoFitResult(
        **network_keys(data, choice.lambdas),
        own_lambdas={level: curve.chosen for level, curve in choice.curves.items()},
        edge_counts={level: (edges.group == level).sum() for level in choice.lambdas},
        study_key=_study_key(data),
    )
    provenance = provenance.using(settings).noting([*data.notes, *notes])
    return result.recorded(provenance, {"networks.tsv": edges, "lambda-cv.tsv": curves})


def network_keys(data: NetworkData, lambdas: dict[str, float]) -> dict[str, Any]:
    described = {"features": data.features, "left_out": data.left_out, "censored": data.censored}
    return {"study": StudySize.of(data.contrast), "lambdas": lambdas, **described}


def _study_key(data: NetworkData) -> str:
    """A digest of which features and samples made the networks, whatever the files' form."""
    groups = [data.contrast.levels[group] for group in data.contrast.group]
    return digest(json.dumps([data.features, data.contrast.study.sample_ids, groups]).encode())
