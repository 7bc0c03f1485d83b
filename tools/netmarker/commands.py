"""Every command: its help, its options and the files that it writes. Light to import, for --help.

The executables, the Python functions, the Galaxy fields, the Nextflow modules and schema, and
docs/commands.md are made from this list. A command's work is ``run`` in the module that has its name.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from netmarker import settings as s
from netmarker.option import CommaList, OneOf, Option, Settings
from netmarker.settings import OPTIONS


class Output(NamedTuple):
    """A file that is written if all the options in ``needs`` are given, and none of those in ``unless``.

    Of options that a bar joins, one will do.
    """

    name: str
    about: str
    needs: str = ""
    unless: str = ""

    def is_written(self, given: Mapping[str, Any]) -> bool:
        met = all(any(map(given.get, need.split("|"))) for need in self.needs.split())
        return met and not any(map(given.get, self.unless.split()))


@dataclass(frozen=True)
class Command:
    """Each also writes its record, ``<name>.json``. One that is no ``executable`` is only a subcommand."""

    name: str
    help: str
    options: dict[str, Option]
    outputs: list[Output]
    executable: bool = True
    layer: str = "steps"

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")

    @property
    def module(self) -> str:
        return f"netmarker.{self.layer}.{self.identifier}"


def takes(*parts: str | Option | type[Settings], without: str = "") -> dict[str, Option]:
    """Options by name, from names between spaces and whole settings classes. An `Option` overrides."""
    options: dict[str, Option] = {}
    for part in (*parts, "out threads force quiet"):
        if isinstance(part, Option):
            options[part.name] = part
        else:
            options |= (
                {name: OPTIONS[name] for name in part.split()} if isinstance(part, str) else part.options()
            )
    return {name: option for name, option in options.items() if name not in without.split()}


STUDY = ("matrix samples features", s.Design, s.Recipe, s.Layout)
COHORTS = (*STUDY, "test_matrix test_samples test_scale")
_CONTRASTS = replace(
    OPTIONS["contrasts"],
    required=False,
    section="Study",
    help="A sheet of comparisons, each run into a folder of its own. See netmarker contrasts.",
)
_FINISHED = (
    replace(
        OPTIONS["results"],
        required=False,
        section="Repeats",
        help="A folder of this analysis's steps, which are then not run again. Repeatable.",
    ),
    replace(OPTIONS["shard"], help="With --results: do only part K of N of the repeats."),
    "merge",
)
_CHAIN = (*COHORTS, _CONTRASTS, s.Repeats, "as_published annotations label no_values no_report check")
_TWO_GROUPS = "all_groups exposure"
_NETWORK_FEATURES = replace(OPTIONS["network_features"], default="all")
_TRANSFORM = OPTIONS["transform"]
assert isinstance(_TRANSFORM.kind, OneOf)
_DROPPED = Output("dropped.tsv", "The features and samples that were left out, each with its reason.")
_TEST_STUDY = [
    Output("test-matrix.tsv", "The test cohort's values."),
    Output("test-samples.tsv", "The test cohort's sample sheet."),
]
_STUDY = [
    Output("matrix.tsv", "The values, with features in rows."),
    Output("samples.tsv", "The sample sheet."),
]

_REPLICATION = [
    Output("edge-replication.tsv", "The first cohort's edges, tested in the second.", "expect|test_matrix"),
    Output(
        "feature-replication.tsv",
        "Whether each feature is rewired in the same way in the second cohort.",
        "expect|test_matrix",
    ),
]

_COMMANDS = [
    Command(
        "indeed",
        "Run all of INDEED: tests, networks, permutations, the scan, sets, ranking, validation and the "
        "report.\n\nGive --case for two groups, --all-groups for more, --exposure for a quantity, or --time, "
        "--event and --horizon for survival. An interrupted run goes on from its finished parts when it is "
        "started again with the same options.",
        takes(
            *_CHAIN,
            s.Expression,
            s.Penalty,
            s.Permutation,
            s.Scope,
            "no_scan sets regulators",
            s.Sets,
            "no_sets",
            s.Activity,
            s.Validation,
            s.Clinic,
            *_FINISHED,
        ),
        [_DROPPED],
        executable=False,
        layer="chains",
    ),
    Command(
        "jdinac",
        "Run all of JDINAC: pair densities, the ensemble of classifiers, the network, its test and the "
        "report.\n\nGive --case for two groups, or --time, --event and --horizon for two risk groups. An "
        "interrupted run goes on from its finished parts when it is started again with the same options.",
        takes(
            *_CHAIN,
            s.Kernel,
            "pairs write_features",
            s.Selection,
            s.Verdict,
            s.Clinic,
            s.Shape,
            *_FINISHED,
            without=f"{_TWO_GROUPS} time_unit",
        ),
        [_DROPPED],
        executable=False,
        layer="chains",
    ),
    Command(
        "omics-prep",
        "Tidy, normalise, transform, filter and join studies. With no options every value stays as it is.\n\n"
        "Repeat --matrix and --test-matrix to join layers. Each layer is filtered on its own.",
        takes(
            replace(OPTIONS["matrix"], multiple=True),
            "samples features names group time event event_level horizon only exclude",
            replace(OPTIONS["test_matrix"], multiple=True),
            "test_samples",
            replace(
                _TRANSFORM,
                name="transforms",
                renamed="transform",
                help=f"{_TRANSFORM.help} Give one, or one for each layer between commas.",
                kind=CommaList(_TRANSFORM.kind, f"[{'|'.join(_TRANSFORM.kind.choices)}]"),
            ),
            s.Recipe,
            s.Cleaning,
            replace(
                OPTIONS["batch"], help="The column of batches to take out. The groups' difference is kept."
            ),
            s.Layout,
            without="transform",
        ),
        [
            *_STUDY,
            Output("features.tsv", "The features' annotations."),
            _DROPPED,
            *(each._replace(needs="test_matrix") for each in _TEST_STUDY),
        ],
    ),
    Command(
        "study-qc",
        "Look at a study before analysing it: outlying, duplicated and failed samples, and confounding.\n\n"
        "It changes nothing. diffnet-report draws the principal components.",
        takes(*STUDY),
        [
            Output(
                "sample-qc.tsv", "Each sample's depth, missing values, principal components and any flag."
            ),
            Output("feature-qc.tsv", "Each feature's level, spread and gaps."),
            Output(
                "confounding.tsv", "How strongly each column of the sheet is associated with the outcome."
            ),
        ],
    ),
    Command(
        "de-test",
        "Test each feature on its own, for a difference between groups or an effect on survival.",
        takes(*COHORTS, s.Expression),
        [
            Output("de.tsv", "Each feature's effect, p-value and q-value."),
            Output("selected.txt", "The ids of the selected features."),
            Output("test-de.tsv", "The same test in the test cohort.", needs="test_matrix"),
        ],
    ),
    Command(
        "glasso-fit",
        "Fit a sparse network of partial correlations to each group, or one if there are no groups.\n\n"
        "Without --lambda, the penalty is chosen by cross-validation. Give the record to perm-diffnet.",
        takes(*STUDY, s.Penalty, _NETWORK_FEATURES, "shard merge"),
        [
            Output("networks.tsv", "Each group's edges, with their partial correlations."),
            Output("lambda-cv.tsv", "The cross-validated loss at each penalty."),
        ],
    ),
    Command(
        "perm-diffnet",
        "Test by permutation which edges and features are rewired, and whether the networks differ at all."
        "\n\nThe global p-value is global_p in the record. With --expect or a test cohort, recurrence says "
        "whether the pattern of change recurs.",
        takes(*COHORTS, "fit lambdas expect", s.Permutation, _NETWORK_FEATURES, "max_edge_p shard merge"),
        [
            Output("edges.tsv", "The edges, with their differences, p-values and q-values."),
            Output("rewiring.tsv", "How far each feature's edges changed, with its p-value and q-value."),
            *_REPLICATION,
        ],
    ),
    Command(
        "rewire-scan",
        "Test each feature's change in plain correlation with all the others, at any number of features.\n\n"
        "Features that you choose from the scan cannot be tested again on the same samples.",
        takes(*STUDY, "permutations seed shard merge"),
        [Output("scan.tsv", "Each feature's rewiring, p-value, q-value and most changed partners.")],
    ),
    Command(
        "set-diffnet",
        "Test which pathways or regulators are rewired or shifted, or with no file which modules are.\n\n"
        "Each set gets networks of its own. Without --lambda, their penalty follows from the set's size.",
        takes(*COHORTS, "sets regulators", s.Sets, "annotations label lambdas permutations seed shard merge"),
        [
            Output("sets.tsv", "Each set's rewiring and shift, and the features that lead them."),
            Output("set-edges.tsv", "The networks of the first sets."),
            Output(
                "set-replication.tsv",
                "The rewired sets, tested again in the test cohort.",
                needs="test_matrix",
            ),
        ],
    ),
    Command(
        "activity-score",
        "Rank features by their own evidence plus that of their neighbours in the differential network.",
        takes("edges diffnet pvalues test_pvalues rewiring p_column", s.Activity, "as_published"),
        [
            Output("ranking.tsv", "The features, the highest activity score first."),
            Output("network.graphml", "The differential network, for Cytoscape."),
            Output(
                "replication.tsv", "How many of each ranking's top features replicated.", needs="test_pvalues"
            ),
        ],
    ),
    Command(
        "kde-pairs",
        "Estimate each group's joint density of feature pairs on random halves, and score the pairs.\n\n"
        "A test cohort is optional. It limits the pairs to the features that it has.",
        takes(*COHORTS, s.Kernel, "pairs write_features as_published shard merge", without=_TWO_GROUPS),
        [
            Output("densities.npz", "The densities, from which l1-classify fits the ensemble."),
            Output("pairs.tsv", "The pairs' scores."),
            Output("pair-features.tsv", "The pairs' cross-fitted log ratios.", needs="write_features"),
            Output("test-pair-features.tsv", "The test cohort's ratios.", needs="write_features test_matrix"),
        ],
    ),
    Command(
        "l1-classify",
        "Fit a penalised logistic classifier and judge it on an independent cohort, or apply a saved one.\n\n"
        "With --all-groups it fits one for each group against the rest, and with --exposure a linear model.",
        takes(
            *COHORTS,
            "ranking densities products model absent_as_zero as_published shard merge",
            s.Validation,
            s.Selection,
            s.Verdict,
            s.Shape,
            replace(
                OPTIONS["lambda_rule"],
                default=None,
                help=f"{OPTIONS['lambda_rule'].help} Default: 1se on pair densities, else min.",
            ),
            replace(
                OPTIONS["ridge"],
                default=None,
                help=f"{OPTIONS['ridge'].help} Default: 0.3 on pair densities, 0 on products, else 0.9.",
            ),
            s.Clinic,
            without="time_unit",
        ),
        [
            Output("classifier.npz", "The model, for new samples.", unless="model"),
            Output("coefficients.tsv", "The model's terms."),
            Output("predictions.tsv", "Each sample's probability and predicted group."),
            Output(
                "formula.txt",
                "The model as a formula to work out by hand.",
                unless="model densities products",
            ),
            Output("panel-sizes.tsv", "The AUC of panels of each size.", unless="model densities products"),
            Output("classifier-comparison.tsv", "Each ranking's AUC.", "test_matrix", "model densities"),
            Output("pair-edges.tsv", "The selected pairs, with weights and q-values.", needs="densities"),
            Output("hubs.tsv", "The features with most edges.", needs="densities"),
            Output("pair-network.graphml", "The network of pairs, for Cytoscape.", needs="densities"),
        ],
    ),
    Command(
        "survival-eval",
        "Fit a penalised Cox model and judge its risk groups on an independent cohort, or apply a saved one.",
        takes(
            *COHORTS,
            "ranking model absent_as_zero as_published",
            s.Validation,
            s.Clinic,
            replace(
                OPTIONS["horizon"], help="The time for absolute risks. Default: the median time of an event."
            ),
            without=f"group case control cutoff specificity prevalence {_TWO_GROUPS}",
        ),
        [
            Output("cox-model.npz", "The model, for new patients.", unless="model"),
            Output("cox.tsv", "The model's terms and hazard ratios."),
            Output("risk.tsv", "Each patient's risk score and risk group."),
            Output("absolute-risk.tsv", "Each patient's risk of an event by the horizon."),
            Output("cox-formula.txt", "The model as a formula to work out by hand.", unless="model"),
            Output("panel-sizes.tsv", "The concordance of panels of each size.", unless="model"),
            Output("survival-comparison.tsv", "Each ranking's concordance.", "test_matrix", "model"),
        ],
    ),
    Command(
        "cohort-meta",
        "Join several cohorts' results, with no need of their samples.\n\n"
        "Features get random-effects estimates. The evidence for edges, rewired features and sets is "
        "combined. diffnet-report draws the forest plots.",
        takes(
            replace(OPTIONS["results"], help="The folder of one cohort's results. Give it for each cohort."),
            replace(
                OPTIONS["names"], section="Inputs", help="A name for each folder. Default: the folder's own."
            ),
            s.Pooling,
        ),
        [
            Output("meta-features.tsv", "Each feature's pooled effect, with its interval and heterogeneity."),
            Output("cohort-effects.tsv", "Each cohort's effects and standard errors, as they were pooled."),
            Output("meta-edges.tsv", "The combined evidence for each edge."),
            Output("meta-rewiring.tsv", "The combined evidence that each feature is rewired."),
            Output("meta-sets.tsv", "The combined evidence that each set or regulator is rewired."),
        ],
    ),
    Command(
        "diffnet-report",
        "Show any set of results, from one step's to both methods', as a page, a PDF, a workbook and figures."
        "\n\nGroups and preparation are taken from the results' own records. The figures go to figures/.",
        takes(
            "results",
            replace(OPTIONS["matrix"], required=False, help="The steps' matrix, for plots of its samples."),
            "samples annotations label no_values draw",
        ),
        [
            Output("report.html", "The report as one page that works offline."),
            Output("report.pdf", "The report for printing."),
            Output("results.xlsx", "Its tables as a workbook."),
        ],
    ),
    Command(
        "diffnet-simulate",
        "Draw a training and a test cohort with a known truth.",
        takes(s.Scenario),
        [*_STUDY, *_TEST_STUDY, Output("truth.tsv", "The pairs that differ between the groups.")],
    ),
    Command(
        "contrasts",
        "Check a sheet of contrasts, and write the options of each to contrasts.json, for a workflow engine."
        "\n\nThe columns are id, variable (--group), reference (--control), target (--case) and, if needed, "
        "blocking (--covariates, between semicolons).",
        takes("contrasts"),
        [],
        executable=False,
    ),
    Command(
        "cohorts",
        "Check a sheet of cohorts, and write the files of each to cohorts.json, for a workflow engine."
        "\n\nThe columns are id, matrix and, if needed, samples, test_matrix and test_samples. A cohort with "
        "several layers has a row for each, and the columns layer and transform.",
        takes("cohorts"),
        [],
        executable=False,
    ),
]
COMMANDS = {command.name: command for command in _COMMANDS}
