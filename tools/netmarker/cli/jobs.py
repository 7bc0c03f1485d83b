"""What each command will write, given its options, so that a clash is refused before the work starts."""

from netmarker.cli.invocation import Invocation
from netmarker.results.job import Job

_NOTHING = Job((), ())
_SAVED = ("saved-logistic-model", "saved-jdinac-model", "saved-products-model")
_CLASSES = "l1-classify.json coefficients.tsv predictions.tsv"
_SURVIVAL = "survival-eval.json cox.tsv risk.tsv"


def _job(role: str, files: str) -> Job:
    return Job((role,), tuple(files.split()))


def _also(files: str, condition: object) -> Job:
    return Job((), tuple(files.split())) if condition else _NOTHING


def _shard(executable: str, run: Invocation) -> Job:
    return _job(executable, "shard-{}-of-{}.npz".format(*run["shard"]))


def contrasts(run: Invocation) -> Job:
    return _job("contrasts", "contrasts.json")


def diffnet_simulate(run: Invocation) -> Job:
    cohorts = "matrix.tsv samples.tsv test-matrix.tsv test-samples.tsv"
    return _job("diffnet-simulate", f"diffnet-simulate.json truth.tsv {cohorts}")


def omics_prep(run: Invocation) -> Job:
    training = _job("omics-prep", "omics-prep.json matrix.tsv samples.tsv features.tsv dropped.tsv")
    return training + _also("test-matrix.tsv test-samples.tsv", run["test_matrix"])


def de_test(run: Invocation) -> Job:
    return _job("de-test", "de-test.json de.tsv selected.txt") + _also("test-de.tsv", run["test_matrix"])


def glasso_fit(run: Invocation) -> Job:
    return _job("glasso-fit", "glasso-fit.json networks.tsv lambda-cv.tsv")


def perm_diffnet(run: Invocation) -> Job:
    return (
        _shard("perm-diffnet", run)
        if run.get("shard")
        else _job("perm-diffnet", "perm-diffnet.json edges.tsv")
    )


def activity_score(run: Invocation) -> Job:
    ranking = _job("activity-score", "activity-score.json ranking.tsv network.graphml")
    return ranking + _also("replication.tsv", run.get("test_pvalues") or run.get("test_matrix"))


def kde_pairs(run: Invocation) -> Job:
    return (
        _job("kde-pairs", "kde-pairs.json densities.npz pairs.tsv")
        + _also("pair-features.tsv", run["write_features"])
        + _also("test-pair-features.tsv", run["write_features"] and run["test_matrix"])
    )


def _ensemble() -> Job:
    return _job("jdinac-model", f"{_CLASSES} classifier.npz pair-edges.tsv hubs.tsv pair-network.graphml")


def l1_classify(run: Invocation) -> Job:
    if run.get("model"):
        return Job(_SAVED, tuple(_CLASSES.split()))
    if run.get("shard"):
        return _shard("l1-classify", run)
    if run.get("densities"):
        return _ensemble()
    model = _job("products-model" if run.get("products") else "logistic-model", f"{_CLASSES} classifier.npz")
    return model + _also("classifier-comparison.tsv", run["test_matrix"])


def survival_eval(run: Invocation) -> Job:
    if run.get("model"):
        return _job("saved-cox-model", _SURVIVAL)
    return _job("cox-model", f"{_SURVIVAL} cox-model.npz") + _also(
        "survival-comparison.tsv", run["test_matrix"]
    )


def diffnet_report(run: Invocation) -> Job:
    """Its figures depend on the results, so their names are checked only when they are written."""
    return _job("diffnet-report", "diffnet-report.json report.html report.pdf results.xlsx")


def _chain(name: str, prefix: str, figures: str, run: Invocation) -> Job:
    repeats = [each for each in ("cv", "y-randomise") if run[each.replace("-", "_")]]
    job = Job(
        (name, f"{prefix}cv", f"{prefix}y-randomise", "diffnet-report"),
        (f"{name}.json", "dropped.tsv", *(f"{each}.json" for each in repeats)),
    )
    names = [*figures.split(), *(prefix + each for each in repeats)]
    drawn = Job((), tuple(f"figures/{each}.{kind}" for each in names for kind in ("svg", "png")))
    return job if run["no_report"] else job + diffnet_report(run) + drawn


def indeed(run: Invocation) -> Job:
    # Whichever steps this run has, it clears those of the last run that it no longer needs.
    steps = Job(("glasso-fit", "logistic-model", "cox-model"), ()) + de_test(run) + perm_diffnet(run)
    steps += glasso_fit(run) if run["association"] == "partial" else _NOTHING
    steps += activity_score(run) + (survival_eval if run["time"] else l1_classify)(run)
    figures = "network network-penalty global-test edge-evidence activity ranking-overlap volcano *-model-*"
    return steps + _chain("indeed", "", figures, run)


def jdinac(run: Invocation) -> Job:
    steps = kde_pairs(run) + _ensemble() + _also("chance-edges.tsv", run["y_randomise"])
    return steps + _chain(
        "jdinac", "jdinac-", "pair-network pair-weights pair-evidence jdinac-model-roc", run
    )
