"""Running a chain: its checks, its steps, their repeats, the report, and going on after an interruption."""

import sys
from dataclasses import replace

from netmarker.chains.chain import Chain
from netmarker.chains.checkpoints import Checkpoints
from netmarker.chains.finished import finished_steps
from netmarker.chains.naming import named
from netmarker.chains.repeats import Repeated, Resampler
from netmarker.errors import FolderError, InputError
from netmarker.parallel import Workers
from netmarker.report.names import name_features
from netmarker.settings import Repeats
from netmarker.steps.call import Call
from netmarker.steps.contrasts import contrasts_result
from netmarker.steps.diffnet_report import Reporter
from netmarker.steps.result import Result, ShardResult, StudySize
from netmarker.steps.study_qc import inspect
from netmarker.storage.shards import read_shards
from netmarker.storage.studies import dropped_table


def run_chain(kind: type[Chain], call: Call) -> None:
    """With a sheet of contrasts, all are checked before any is run."""
    if not call["contrasts"]:
        _run(kind(call))
        return
    sheet = contrasts_result(call["contrasts"])
    for check_only in (True, False):
        for each in sheet.contrasts:
            covariates = tuple(dict.fromkeys([*(call["covariates"] or ()), *each["options"]["covariates"]]))
            part = call.part(
                each["id"], each["options"] | {"covariates": covariates or None, "contrasts": None}
            )
            try:
                part.check_folder()
                if check_only:
                    part.inputs.for_model(kind(part).outcome, part["test_scale"])
                    continue
                if not call["quiet"]:
                    print(f"Contrast {each['id']}:", file=sys.stderr)
                _run(kind(part))
            except InputError as error:
                raise InputError(f"Contrast '{each['id']}': {error.message}") from None
            # The command line has written its results, and need not hold them.
            call.parts |= {} if call.prints_summary else {each["id"]: part}
    if not call["check"]:
        call.deliver(sheet)


def _run(chain: Chain) -> None:
    call = chain.call
    # The reporter checks the labels now, before the long work.
    reporter = Reporter.of_study(call)
    if call["check"]:
        _check(chain)
        return
    if shard := call["shard"]:
        _, resampler = _through_steps(chain, call.workers)
        call.deliver(ShardResult.of(call.command.name, resampler.of_shards, shard, resampler.run(shard)))
        return
    if not call["out"]:
        call.deliver(*_analyse(chain, call.workers, reporter.labels))
        return
    store = Checkpoints(call["out"], chain.identity)
    if store.folder.exists() and not call["quiet"]:
        print("Going on from the finished parts of an interrupted run.", file=sys.stderr)
    try:
        results = _analyse(chain, replace(call.workers, store=store), reporter.labels)
        try:
            results += [] if call["no_report"] else [reporter.report(results)]
        finally:
            # Whatever stops the report, the analysis is not lost.
            call.deliver(*results)
    except InputError as error:
        if not isinstance(error, FolderError):
            store.clear()
        raise
    store.clear()


def _check(chain: Chain) -> None:
    call = chain.call
    data = call.inputs.for_model(chain.outcome, call["test_scale"])
    Resampler(chain, data, call.settings(Repeats), call.workers)
    chain.check(data)
    if call.prints_summary and not call["quiet"]:
        notes = [f"Note: {note}" for note in data.provenance.notes]
        size = f"{StudySize.of(data.outcome.cohort).sentence} Features: {len(data.cohorts.train.features):,}."
        print(*notes, size, "No fault was found in the files or the options.", sep="\n", file=sys.stderr)


def _through_steps(chain: Chain, workers: Workers) -> tuple[list[Result], Resampler]:
    """Whatever can be found wrong with the input is found before the long work."""
    call, repeats = chain.call, chain.call.settings(Repeats)
    data = call.inputs.for_model(chain.outcome, call["test_scale"])
    resampler = Resampler(chain, data, repeats, workers)
    if call["results"]:
        steps = chain.completed(data, finished_steps(chain), workers)
    else:
        earlier, model = chain.steps(data, workers.repeating(resampler.runs), repeat=False)
        steps = [inspect(call.inputs), *earlier, model]
    resampler.judge(steps)
    return steps, resampler


def _analyse(chain: Chain, workers: Workers, labels: dict[str, str]) -> list[Result]:
    call, (steps, resampler) = chain.call, _through_steps(chain, workers)
    if call["merge"]:
        parts = read_shards(call["merge"], call.command.name, resampler.of_shards, Repeated)
        steps += resampler.results(sum(parts, Repeated()))
    else:
        steps += resampler.results(resampler.run())
    if labels:
        steps = named(steps, name_features(call.inputs.prepared.study.feature_ids, labels).full)
    record = chain.record({f"{step.executable}.json": step.digest for step in steps})
    return [
        *steps,
        record.recorded(resampler.provenance, {"dropped.tsv": dropped_table(call.inputs.prepared)}),
    ]
