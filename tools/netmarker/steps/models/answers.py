"""The report's answers on a model: whether it predicts, and whether its ranking beat the others."""

from netmarker.report.content import Part, Tone
from netmarker.rules import RANKINGS
from netmarker.settings import Design
from netmarker.steps.findings import Findings
from netmarker.steps.models import ModelResult
from netmarker.steps.models.metrics import Headline
from netmarker.steps.repeats import CrossValidation, Randomisation

_RIVALS = {name: rule.rival for name, rule in RANKINGS.items()} | {"random": "random sets"}


def answer_prediction(
    result: ModelResult, title: str, lines: list[str], findings: Findings, part: Part
) -> None:
    folds, shuffled = findings.repeat(result, CrossValidation), findings.repeat(result, Randomisation)
    lines = [*lines, *result.performance(in_folds=bool(folds))]
    lines += [line for repeat in (folds, shuffled) if repeat for line in repeat.findings]
    which = title[0].lower() + title[1:] if title[1].islower() and not title.startswith("Cox") else title
    adjusted = bool(result.used(Design).covariates)
    question = f"Does the {which} predict in independent samples?"
    if adjusted:
        question = f"Do the features of the {which} add to the covariates in independent samples?"
    if not (judged := result.test or folds):
        part.answer(question, "Not tested.", "neutral", lines)
        return
    word, tone, reason = _verdict(judged.headline, adjusted)
    # With few shuffles p cannot fall to 0.05, and only one that matched the real run is a warning.
    if tone != "no" and shuffled and shuffled.p_value > max(0.05, 1 / (len(shuffled.shuffled) + 1)):
        word, tone, reason = "Perhaps", "neutral", f"{reason}, but shuffled outcomes can do as well"
    if not result.test:
        word, tone = (
            (f"{word} in cross-validation", tone) if tone == "no" else ("Cross-validated only", "neutral")
        )
    part.answer(question, f"{word}: {reason}.", tone, lines)


def _verdict(headline: Headline, adjusted: bool) -> tuple[str, Tone, str]:
    """A word for how a model did, its tone, and the numbers behind it."""
    against_chance = f"{headline}, where chance is 0.5"
    if headline.bounds is None:
        return "No interval", "neutral", against_chance
    low, high = headline.bounds
    if high is not None and high < 0.5:
        return "No, it does worse than chance", "no", against_chance
    better = low is not None and low > 0.5
    if headline.added:
        reason = f"{headline}, where the covariates alone reach {headline.baseline:.2f}"
        return ("Yes", "yes", reason) if better and headline.added.low > 0 else ("Not clearly", "no", reason)
    if not better:
        return "Not clearly", "no", against_chance
    if adjusted:
        return "These results cannot tell", "neutral", f"{headline}, but the covariates alone were not tried"
    return ("Weakly", "neutral", against_chance) if headline.value < 0.7 else ("Yes", "yes", against_chance)


def answer_rivals(result: ModelResult, title: str, findings: Findings, part: Part) -> None:
    several = sum(isinstance(step, ModelResult) for step in findings.steps) > 1
    question = (
        f"Does the network's ranking beat p-values and random sets{f' in the {title}' if several else ''}?"
    )
    folds = findings.repeat(result, CrossValidation)
    if lines := [*result.comparison, *(folds.comparison if folds else [])]:
        part.answer(
            question, *_standing({_RIVALS[each.ranking]: each.verdict for each in result.rivals or []}), lines
        )


def _standing(verdicts: dict[str, str]) -> tuple[str, Tone]:
    if not verdicts:
        return "Only a test cohort can settle that.", "neutral"
    if set(verdicts.values()) == {"same features"}:
        return "They could not be compared.", "neutral"
    beaten, better, level = (
        [rival for rival, verdict in verdicts.items() if verdict in wanted]
        for wanted in (["better"], ["worse"], ["unclear", "same features"])
    )
    if not better and not level:
        return "Yes.", "yes"
    short = f"does worse than {' and '.join(better)}" if better else f"not {' or '.join(level)}"
    if beaten:
        return f"It beats {' and '.join(beaten)}, but {short}.", "neutral"
    return f"No, it {short}." if better else "No.", "no"
