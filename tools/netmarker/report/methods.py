"""A methods text, written from the records' settings, and the works that it cites."""

from importlib.metadata import version
from typing import Any

from netmarker import __version__
from netmarker.errors import counted
from netmarker.report.findings import Findings
from netmarker.report.steps import Step
from netmarker.results.expression import CAUTIOUS
from netmarker.settings import FOLDS, SIGNIFICANT_Q, Activity

_WORKS = {
    "Benjamini and Hochberg 1995": "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a "
    "practical and powerful approach to multiple testing. J R Stat Soc B 57, 289-300.",
    "DeLong et al. 1988": "DeLong ER, DeLong DM, Clarke-Pearson DL (1988). Comparing the areas under two or "
    "more correlated receiver operating characteristic curves: a nonparametric approach. Biometrics 44, "
    "837-845.",
    "Friedman et al. 2008": "Friedman J, Hastie T, Tibshirani R (2008). Sparse inverse covariance estimation "
    "with the graphical lasso. Biostatistics 9, 432-441.",
    "Ji et al. 2017": "Ji J, He D, Feng Y, He Y, Xue F, Xie L (2017). JDINAC: joint density-based "
    "non-parametric differential interaction network analysis and classification using high-dimensional "
    "sparse omics data. Bioinformatics 33, 3080-3087.",
    "Theil 1965": "Theil H (1965). The analysis of disturbances in regression analysis. J Am Stat Assoc 60, "
    "1067-1079.",
    "Tibshirani 1996": "Tibshirani R (1996). Regression shrinkage and selection via the lasso. J R Stat Soc "
    "B 58, 267-288.",
    "Tibshirani 1997": "Tibshirani R (1997). The lasso method for variable selection in the Cox model. Stat "
    "Med 16, 385-395.",
    "Zuo et al. 2016": "Zuo Y, Cui Y, Di Poto C, Varghese RS, Yu G, Li R, Ressom HW (2016). INDEED: "
    "Integrated differential expression and differential network analysis of omic data for biomarker "
    "discovery. Methods 111, 12-20.",
}
_PREPARATION = {
    "merge_duplicates": "Features with the same id were joined by their {}.",
    "rank": "Taxa were summed to the rank of {}.",
    "sum_by": "Cells were summed by {}.",
    "zero_as_missing": "Zeros were read as missing.",
    "normalise": "Samples were normalised by {}.",
    "transform": "Values were transformed to {}.",
    "max_missing": "Features missing in more than {:.4g}% of samples were dropped.",
    "max_zeros": "Features that were zero in more than {:.4g}% of samples were dropped.",
    "min_prevalence": "Features detected in less than {:.4g}% of samples were dropped.",
    "min_variance": "Features with a variance under {:g} were dropped.",
    "top_variable": "The {:,} features of greatest variance were kept.",
    "impute": "Missing values were filled with their feature's {}.",
    "horizon": "Patients with an event by time {:g} formed the high-risk group, and those followed past it "
    "the low-risk group.",
    "covariates": "The analysis was adjusted for {}.",
    "batch": "Batches (column '{}') were adjusted for as levels, and took no part in any prediction.",
    "pair": "Samples of one subject (column '{}') were treated as related, and never split across folds.",
}
_SPELT_OUT = {
    "total": "their totals",
    "pqn": "probabilistic quotients",
    "log-cpm": "log2 counts per million",
    "clr": "centred log ratios",
    "rank-normal": "normal scores of their ranks",
    "log2": "base-2 logarithms",
}
_TESTS = {
    "student": "Student's t-test",
    "welch": "Welch's t-test",
    "paired": "a paired t-test",
    "wilcoxon": "a Wilcoxon test",
    "anova": "analysis of variance",
    "linear": "a linear model",
    "logistic": "logistic regression",
    "cox": "Cox regression",
}


def methods(findings: Findings) -> tuple[list[str], list[str]]:
    """Paragraphs, and their references."""
    indeed = [*_expression(findings), *_networks(findings), *_permutations(findings), *_activity(findings)]
    paragraphs = [_preparation(findings), indeed, _densities(findings)]
    paragraphs += [_model(model.step) for model in findings.models]
    paragraphs += [_repeats(findings), _software(findings)]
    texts = list(dict.fromkeys(" ".join(sentences) for sentences in paragraphs if sentences))
    return texts, [work for key, work in _WORKS.items() if any(key in text for text in texts)]


def _preparation(findings: Findings) -> list[str]:
    """A setting that only some of the steps had is said with their names."""
    prepared = [step for step in findings.steps if step.role == "omics-prep"]
    steps = [step for step in findings.fitted if step.get("study")] or [m.step for m in findings.models]
    users: dict[str, list[Step]] = {}
    for name, sentence in _PREPARATION.items():
        for step in [*prepared, *steps]:
            value = step.settings.get(name)
            if (
                value is not None
                and value is not False
                and value != []
                and (name, value) != ("transform", "none")
            ):
                users.setdefault(sentence.format(_spelt(name, value)), []).append(step)
    sentences = []
    for sentence, each in users.items():
        general = len(each) >= len(steps) or each[0] in prepared or sentence.startswith("Patients")
        only = " and ".join(dict.fromkeys(step["executable"] for step in each))
        sentences.append(sentence if general else f"{sentence[:-1]} (in {only} only).")
    return sentences


def _spelt(name: str, value: Any) -> Any:
    if name in ("max_missing", "max_zeros", "min_prevalence"):
        return 100 * value
    if name in ("normalise", "transform"):
        layers = [_SPELT_OUT.get(each, each) for each in value.split(",")]
        return ", ".join(layers) + ", layer by layer" * (len(layers) > 1)
    return ", ".join(value) if isinstance(value, list) else value


def _expression(findings: Findings) -> list[str]:
    if not (step := findings.step("de-test")):
        return []
    test = (CAUTIOUS if step.get("cautious") else _TESTS).get(step["test"], step["test"])
    sentences = [
        f"Each feature was tested on its own by {test}, and q-values control the false discovery rate "
        "(Benjamini and Hochberg 1995)."
    ]
    if "detection_p_value" in step.tables["de.tsv"]:
        sentences.append("Features with missing values were also tested on whether they were detected.")
    networks = findings.step("perm-diffnet", "glasso-fit")
    if networks and step["test"] == "cox":
        selected = step.tables["de.tsv"].feature[: step["selected"]]
        if len(selected) < step["features"] and set(networks["features"]) <= set(selected):
            sentences.append(f"The {len(selected):,} with the smallest p-values went on to the networks.")
    return sentences


def _networks(findings: Findings) -> list[str]:
    if not (step := findings.step("glasso-fit", "perm-diffnet")):
        return []
    size = counted(len(step["features"]), "feature")
    if not (lambdas := step["lambda"]):
        return [f"{step.settings['association'].title()} correlations of {size} were computed in each group."]
    penalty = " and ".join(f"{value:g} for {level}" for level, value in lambdas.items())
    if len(set(lambdas.values())) == 1:
        penalty = f"{next(iter(lambdas.values())):g}"
    sentences = [
        f"A sparse network of partial correlations among {size} was fitted in each group by the graphical "
        f"lasso (Friedman et al. 2008), on values standardised within the group, with λ = {penalty}."
    ]
    if any(note.startswith("Censored") for note in step["notes"]):
        sentences.append("Features with values tied at a floor were censored at one share in all groups.")
    if step.get("lambda_cv"):
        errors = "" if step.settings.get("as_published") else ", with errors from paired differences"
        shared = "" if step.settings.get("separate_lambdas") else "the geometric mean of "
        sentences.append(
            f"The penalty is {shared}the groups' own choices by five-fold cross-validation and the "
            f"one-standard-error rule{errors}."
        )
    return sentences


def _permutations(findings: Findings) -> list[str]:
    if not (step := findings.step("perm-diffnet")):
        return []
    null = "of the group labels" + ", keeping each subject's samples together" * bool(step.settings["pair"])
    if "candidate_edges_by_chance" in step.record:  # Older records permuted the centred samples themselves.
        null += ", after turning each group's samples into uncorrelated residuals (Theil 1965)"
    if step.settings["null"] != "labels":
        null = (
            "of each feature within its group, which tests for no edge in either group and not for a change"
        )
    return [
        f"Each edge's difference ({step['case']} minus {step['control']}) was compared with "
        f"{counted(step['permutations'], 'permutation')} {null}.",
        "P-values are two-sided; q-values come from the permuted differences of all pairs together, and "
        f"q ≤ {SIGNIFICANT_Q} was called significant.",
        "The global test compared the sum of squared differences with the same permutations.",
    ]


def edge_limits(step: Step) -> Activity:
    """Which edges made neighbours in a ranking."""
    return Activity(step.settings["max_edge_p"], step.settings["max_edge_q"])


def _activity(findings: Findings) -> list[str]:
    if not (step := findings.step("activity-score")):
        return []
    return [
        "Features were ranked by INDEED's activity score (Zuo et al. 2016): the absolute z-score of a "
        f"feature's own p-value plus those of its neighbours, across edges with "
        f"{edge_limits(step).rule.replace('<=', '≤')}."
    ]


def _densities(findings: Findings) -> list[str]:
    if not (step := findings.step("kde-pairs")):
        return []
    settings = step.settings
    sentences = [
        f"Following JDINAC (Ji et al. 2017), {counted(step['splits'], 'split')} were made, from random "
        "halvings used in both directions. On one half, the joint density of each of "
        f"{counted(step['candidates'], 'pair')} was estimated in each group with Gaussian kernels "
        f"({settings['bandwidth']:g} times Silverman's bandwidth, pseudo-count {settings['pseudo_count']:g})."
    ]
    if settings["dependence_only"]:
        sentences.append("Each joint density was divided by its two marginal densities.")
    if step["screened"]:
        sentences.append(
            f"Each split kept its best {settings['max_pairs']:,} pairs, judged on that half alone."
        )
    return sentences


def _model(step: Step) -> list[str]:
    settings, survival = step.settings, step["executable"] == "survival-eval"
    if step.applied:
        return ["A saved model was applied to new samples without refitting.", *_judging(step)]
    folds = "leave-one-out" if settings["leave_one_out"] else f"{settings['folds'] or FOLDS}-fold"
    rule = "least deviance" if settings["lambda_rule"] == "min" else "one-standard-error rule"
    penalty = f"with the penalty chosen by {folds} cross-validation ({rule})"
    if step.role == "jdinac-model":
        ridge = f" and a ridge term of {settings['ridge']:g}" if settings.get("ridge") else ""
        return [
            f"In each split, a logistic model with an L1 penalty (Tibshirani 1996){ridge} was fitted to the "
            f"pairs' log density ratios in the half that had not made the densities, {penalty}.",
            "A pair's weight is the number of splits that selected it (Ji et al. 2017), and pairs of weight "
            f"{step['min_weight']} or more out of {step['splits']} are edges. Predictions are the mean of "
            "the splits' probabilities.",
            *_judging(step),
        ]
    kind = "Cox model (Tibshirani 1997)" if survival else "logistic model (Tibshirani 1996)"
    terms = counted(step["candidates"], "feature")
    if step.role == "products-model":
        terms = f"{step['candidates']:,} products of two features"
    elif "ranking" in step["inputs"]:
        terms = f"the ranking's top {terms}"
    refit = ["The selected terms were then refitted without the penalty."] * step["refitted"]
    return [f"An L1-penalised {kind} was fitted to {terms}, {penalty}.", *refit, *_judging(step)]


def _judging(step: Step) -> list[str]:
    if not step.get("test"):
        return []
    own = step.settings.get("test_scale") == "cohort"
    scale = f"standardised with {'its own' if own else 'the training'} means and deviations"
    if step["executable"] == "survival-eval":
        how = (
            "Harrell's concordance. Patients were divided at the training cohort's median risk score, and "
            "the two groups compared by the log-rank test."
        )
    else:
        how = (
            "the area under the ROC curve (AUC; interval by DeLong et al. 1988, widened in a small cohort). "
            f"Samples with a probability above {step['cutoff']:.2g} were called {step['case']}."
        )
    sentences = [f"The model was judged on an independent cohort, {scale}, by {how}"]
    if step.settings.get("batch"):
        sentences.append("Test samples were compared within batches.")
    if "added" in step["test"]:
        sentences.append("What the features add is its lead over a model on the covariates alone.")
    if rivals := [row["ranking"] for row in step.get("comparison") or []]:
        words = {
            "p_value": "the top features by p-value",
            "degree": "the top features by degree",
            "published": "the top features by the activity score as published, across edges with p < 0.05",
            "random": counted(step.settings["random_sets"], "random set") + " of the same size",
        }
        sentences.append(
            f"For comparison it was also fitted to {'; '.join(words[name] for name in rivals)}. One ranking "
            "beat another only if the 95% paired interval of their difference excluded 0."
        )
    return sentences


def _repeats(findings: Findings) -> list[str]:
    sentences = []
    for step in findings.steps:
        chain = f"The whole {'JDINAC' if step.role.startswith('jdinac') else 'INDEED'} analysis"
        if step["executable"] == "cv":
            sentences.append(
                f"{chain}, from preparation on, was repeated inside each of {len(step['folds'])} folds and "
                "scored on the held-out samples."
            )
        elif step["executable"] == "y-randomise":
            times = counted(len(step["shuffled"]), "time")
            together = ", each with its covariates" if "baseline" in step["observed"] else ""
            sentences.append(f"{chain} was repeated {times} with the training outcomes shuffled{together}.")
    return sentences


def _software(findings: Findings) -> list[str]:
    versions = " and ".join(sorted({step["version"] for step in findings.steps}))
    seeds = sorted({step.settings["seed"] for step in findings.steps if "seed" in step.settings})
    seeded = f", with random seed {' and '.join(map(str, seeds))}" * bool(seeds)
    libraries = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "lifelines", "Matplotlib"))
    return [
        f"The analysis was made with netmarker {versions}{seeded}.",
        f"This report was made with netmarker {__version__}, installed with {libraries}.",
    ]
