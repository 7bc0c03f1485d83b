"""Whether two cohorts' results may be set side by side: other patients, and the same comparison."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from netmarker.errors import InputError
from netmarker.storage.record import Provenance

_MUST_AGREE = ("all_groups", "exposure", "horizon", "event_level", "association")


def require_comparable(cohorts: Mapping[str, Provenance], *, names_may_differ: bool = False) -> None:
    """Each cohort is `with_groups`. With ``names_may_differ`` those may be renamed, but not swapped."""
    owners: dict[str, str] = {}
    for name, cohort in cohorts.items():
        whole = repr(
            [cohort.inputs.get(each) for each in ("matrix", "samples")]
            + [cohort.settings.get(each) or [] for each in ("only", "exclude")]
        )
        for mark in (*cohort.patients.split(), whole):
            if owners.setdefault(mark, name) != name:
                raise InputError(
                    f"{owners[mark]} and {name} share samples or subjects, so they are not independent "
                    "cohorts. Keep each patient in one cohort, under an id of their own."
                )
    for (first, ours), (second, theirs) in combinations(cohorts.items(), 2):
        for option in _MUST_AGREE:
            values = [each.settings.get(option) or None for each in (ours, theirs)]
            if values[0] != values[1]:
                raise InputError(
                    f"{first} and {second} are not the same comparison: --{option.replace('_', '-')} is "
                    f"{values[0] or 'unset'} in one and {values[1] or 'unset'} in the "
                    "other. Run both with the same options."
                )
        (case, control), (other_case, other_control) = map(_groups, (ours, theirs))
        swapped = (case and case == other_control) or (control and control == other_case)
        if swapped or (not names_may_differ and (case, control) != (other_case, other_control)):
            raise InputError(
                f"{first} and {second} define their groups in different ways: '{case}' against '{control}', "
                f"and '{other_case}' against '{other_control}'. Run both with the same --case and --control."
            )


def with_groups(provenance: Provenance, levels: Sequence[str]) -> Provenance:
    """With the groups that were compared, since --control may have been left to the data."""
    return provenance.using({"compared": list(levels)})


def _groups(cohort: Provenance) -> tuple[str, str]:
    first, *others = cohort.settings.get("compared") or [""]
    return first, "', '".join(others)
