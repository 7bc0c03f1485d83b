"""Every option, once: its default, its help and the values that it takes. Light to import, for --help."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import click
from click import IntRange

from netmarker.option import (
    FILE,
    CommaList,
    FeatureCount,
    Number,
    OneOf,
    Option,
    Settings,
    ShardNumber,
    Text,
    setting,
)
from netmarker.rules import ASSOCIATIONS

SEED = 1
FOLDS = 5
CANDIDATE_P = 0.05
SIGNIFICANT_Q = 0.1
TOP, CANDIDATES = 50, 1000
WHOLE_NETWORK, NARROWED_NETWORK = 2000, 500

COLUMN, LEVEL, NAME = Text("COLUMN"), Text("LEVEL"), Text("NAME")
CONDITION = Text("COLUMN=LEVEL")
COUNT, SHARE, POSITIVE = IntRange(min=1), Number(0, 1), Number(0, min_open=True)
OPEN_SHARE = Number(0, 1, min_open=True, max_open=True)

# Settings that several classes have.
_seed = partial(setting, SEED, "The seed of every random draw.", IntRange(min=0), section="Running")
_as_published = partial(
    setting,
    False,
    "Use the paper's own choices as the defaults. Any option that you give overrides them.",
    section="Study",
)
_folds = partial(
    setting,
    None,
    f"Folds for choosing the L1 penalty. Default: {FOLDS}, or fewer for a smaller group.",
    IntRange(min=2),
)
_leave_one_out = partial(
    setting, False, "Choose the L1 penalty by leaving out one subject at a time, in place of folds."
)
_ridge = partial(
    setting,
    help="The share of the penalty that is squared, which lets similar terms stay together. 0 is the lasso.",
    kind=Number(0, 1, max_open=True),
    published=0.0,
)
_panel = partial(setting, None, "Build the model from at most this many features.", COUNT)
_lambda_rule = partial(
    setting,
    help="The L1 penalty of least deviance, or the largest within a standard error of it.",
    kind=OneOf("min 1se"),
)
_cutoff = partial(
    setting,
    "0.5",
    "The probability above which a sample is called a case. Youden's comes from the training samples.",
    OneOf("0.5 youden"),
)
_test_scale = partial(
    setting,
    None,
    "Standardise new samples as the training cohort (the default), or on their own (another platform).",
    OneOf("training cohort"),
    section="Test cohort",
)


@dataclass(frozen=True)
class Layout(Settings):
    """What settles a matrix file that can be read in more than one way."""

    section = "File layout"
    sheet: str | None = setting(None, "The worksheet of a workbook that holds the matrix.", NAME)
    layer: str | None = setting(None, "The layer of an h5ad file to read, or raw. Default: X.", NAME)
    samples_in: str | None = setting(
        None,
        "Whether the samples are the rows or the columns. Needed only if the ids do not show it.",
        OneOf("columns rows"),
    )
    id_column: str | None = setting(None, "The column of the matrix that holds the ids of its rows.", NAME)
    sample_prefix: str | None = setting(
        None, "Only columns whose names start or end with this are samples, as 'LFQ intensity'.", Text("TEXT")
    )
    set_aside: str | None = setting(
        None, "Rows or columns of the matrix that are annotations, and not measurements.", Text("A,B")
    )
    decimal: str | None = setting(
        None,
        "The matrix's decimal mark. Needed only if numbers such as 1,234 could be read both ways.",
        OneOf("point comma"),
    )
    long: str | None = setting(
        None,
        "For a table with a row for each value: its columns of features, samples and values.",
        Text("FEATURE,SAMPLE,VALUE"),
    )


@dataclass(frozen=True)
class Design(Settings):
    """Which columns of the sample sheet play which part."""

    section = "Study"
    group: str = setting("group", "The column that holds the groups.", COLUMN)
    case: str | tuple[str, ...] | None = setting(
        None, "The level of the case group. Repeat it to pool levels.", LEVEL, multiple=True
    )
    control: str | tuple[str, ...] | None = setting(
        None, "The level of the control group, if there are more than two. Repeatable.", LEVEL, multiple=True
    )
    covariates: tuple[str, ...] = setting((), "Numeric or categorical columns to adjust for.", CommaList())
    pair: str | None = setting(None, "The column of subjects, if some have several samples.", COLUMN)
    time: str | None = setting(None, "The column of times to the event or to censoring.", COLUMN)
    event: str | None = setting(None, "The column that says whether the event happened.", COLUMN)
    event_level: str | None = setting(
        None, "The value that means an event, if it is not 1, yes, dead or the like.", LEVEL
    )
    horizon: float | None = setting(
        None, "Make the groups high_risk (an event by this time) and low_risk (followed past it).", POSITIVE
    )
    batch: str | None = setting(
        None, "The column of batches. They are adjusted for, and never used to predict.", COLUMN
    )
    all_groups: bool = setting(False, "Make one test across three or more levels of the group column.")
    exposure: str | None = setting(
        None, "A column of numbers, such as age or dose, in place of groups.", COLUMN
    )
    only: tuple[str, ...] = setting(
        (), "Use only the samples with this level. Repeatable.", CONDITION, multiple=True
    )
    exclude: tuple[str, ...] = setting(
        (), "Leave out the samples with this level. Repeatable.", CONDITION, multiple=True
    )

    @property
    def cases(self) -> tuple[str, ...]:
        return (self.case,) if isinstance(self.case, str) else self.case or ()

    @property
    def controls(self) -> tuple[str, ...]:
        return (self.control,) if isinstance(self.control, str) else self.control or ()

    @property
    def group_names(self) -> tuple[str, str]:
        """What the case and the control group are called, or '' where no level was named."""
        return " + ".join(sorted(self.cases)), " + ".join(sorted(self.controls))


@dataclass(frozen=True)
class Recipe(Settings):
    """How a study is prepared. With the defaults every feature and value stays as it is."""

    section = "Preparation"
    merge_duplicates: str | None = setting(None, "Join features that share an id.", OneOf("sum mean max"))
    rank: str | None = setting(
        None, "Sum taxa to this rank.", OneOf("kingdom phylum class order family genus species")
    )
    sum_by: tuple[str, ...] = setting(
        (), "Sum the cells that have the same values in these columns, such as donor.", CommaList()
    )
    zero_as_missing: bool = setting(False, "Read a zero as not measured, as MaxQuant means it.")
    normalise: str | None = setting(
        None,
        "Normalise each sample by its total, its median or its probabilistic quotient.",
        OneOf("total median pqn"),
    )
    transform: str | None = setting(
        None,
        "Use log2 for intensities, log-cpm for RNA-seq counts and clr for microbiomes, or none.",
        OneOf("none log2 log-cpm clr rank-normal"),
    )
    max_missing: float | None = setting(None, "Drop features missing in over this share of samples.", SHARE)
    max_zeros: float | None = setting(None, "Drop features with zeros in over this share of samples.", SHARE)
    min_prevalence: float | None = setting(None, "Drop features found in under this share of samples.", SHARE)
    min_variance: float | None = setting(
        None, "Drop features whose variance is under this, after the transform.", Number(0)
    )
    top_variable: int | None = setting(None, "Keep this many features, the most variable ones.", COUNT)
    impute: str | None = setting(
        None,
        "Fill in missing values first. Without this, each step handles them itself.",
        OneOf("half-minimum median"),
    )


@dataclass(frozen=True)
class Cleaning(Settings):
    """The filter on variation in pooled quality-control samples."""

    section = "Preparation"
    qc_samples: str | None = setting(
        None,
        "The pooled quality-control samples, as type=QC. They filter the features, and are left out.",
        CONDITION,
    )
    max_qc_cv: float = setting(
        0.3, "Drop features whose coefficient of variation in the pooled samples is over this.", POSITIVE
    )


@dataclass(frozen=True)
class Expression(Settings):
    """The test of each feature on its own."""

    section = "Single features"
    test: str | None = setting(
        None,
        "A textbook test. By default the design decides, and the larger p-value of two tests is taken.",
        OneOf("student welch paired wilcoxon anova linear logistic cox"),
    )
    max_q: float = setting(0.05, "Select features with a q-value of at most this.", SHARE)
    min_selected: int | None = setting(
        None, "Select at least this many. Default: 0, or 100 in a whole survival chain.", IntRange(min=0)
    )
    as_published: bool = _as_published()


@dataclass(frozen=True)
class Penalty(Settings):
    """The graphical lasso's λ: one for all groups, one for each, or none to cross-validate it."""

    section = "Networks"
    lambdas: tuple[float, ...] = setting(
        (),
        "The graphical lasso's penalty, for both groups or for case and control.",
        CommaList(POSITIVE, "X[,Y]"),
        renamed="lambda",
    )
    separate_lambdas: bool = setting(False, "Keep each group's own cross-validated penalty.", published=True)
    seed: int = _seed()
    as_published: bool = _as_published()


@dataclass(frozen=True)
class Permutation(Settings):
    """The permutation test of edges."""

    section = "Networks"
    permutations: int = setting(1000, "How many permutations to make.", COUNT)
    null: str = setting(
        "labels",
        "Permute group labels, or each feature within its group, which calls too many edges.",
        OneOf("labels within-group"),
        published="within-group",
    )
    association: str = setting("partial", "What an edge measures.", OneOf(" ".join(ASSOCIATIONS)))
    seed: int = _seed()
    as_published: bool = _as_published()


@dataclass(frozen=True)
class Scope(Settings):
    """Which features enter the networks whose edges are tested."""

    section = "Networks"
    network_features: str = setting(
        "auto",
        f"Fit the networks on this many features, the most variable ones. auto takes {NARROWED_NETWORK} if "
        f"there are over {WHOLE_NETWORK:,} and you did not choose the features.",
        FeatureCount(),
    )

    def limit(self, features: int, *, chosen: bool) -> int | None:
        """How many of the features enter, or None for all. The user may have ``chosen`` them already."""
        if self.network_features == "auto":
            return NARROWED_NETWORK if features > WHOLE_NETWORK and not chosen else None
        most = features if self.network_features == "all" else int(self.network_features)
        return most if most < features else None


@dataclass(frozen=True)
class Sets(Settings):
    """Which sets of features are tested."""

    section = "Sets"
    match_by: str | None = setting(
        None,
        "The column, of --annotations or else of the matrix, that has the sets' kind of id. Default: "
        "--label.",
        COLUMN,
    )
    min_size: int = setting(5, "Test only sets with at least this many measured features.", IntRange(min=2))
    max_size: int = setting(
        500, "Test only sets with at most this many measured features.", IntRange(2, 5000)
    )


@dataclass(frozen=True)
class Activity(Settings):
    """Which edges make neighbours in a ranking. With both limits, ``max_edge_q`` decides."""

    section = "Ranking"
    max_edge_p: float | None = setting(
        None,
        f"Edges with a p-value under this are candidates (default: {CANDIDATE_P}). If given, they make "
        "neighbours in place of the significant edges.",
        SHARE,
        published=CANDIDATE_P,
    )
    max_edge_q: float | None = setting(
        None, f"Edges with a q-value of at most this make neighbours. Default: {SIGNIFICANT_Q}.", SHARE
    )
    top: int = setting(TOP, "How many of a ranking's best features to use.", COUNT)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_edge_p is None and self.max_edge_q is None:
            object.__setattr__(self, "max_edge_q", SIGNIFICANT_Q)

    @property
    def candidate_p(self) -> float:
        return CANDIDATE_P if self.max_edge_p is None else self.max_edge_p

    @property
    def rule(self) -> str:
        return f"p < {self.max_edge_p:g}" if self.max_edge_q is None else f"q <= {self.max_edge_q:g}"


@dataclass(frozen=True)
class Validation(Settings):
    """The L1 model that is fitted on the training cohort and judged on the test cohort."""

    section = "Model"
    top: int | None = setting(
        None,
        f"How many of a ranking's best features to use. Default: {CANDIDATES:,} for the model, and {TOP} to "
        "compare rankings.",
        COUNT,
        published=TOP,
    )
    folds: int | None = _folds()
    leave_one_out: bool = _leave_one_out(published=True)
    lambda_rule: str = _lambda_rule("min")
    refit: bool = setting(False, "Refit the selected features with no penalty.", published=True)
    cutoff: str = _cutoff()
    random_sets: int = setting(20, "Random feature sets to compare a ranking with.", IntRange(min=0))
    test_scale: str | None = _test_scale()
    seed: int = _seed()
    ridge: float = _ridge(0.9)
    clip: float = setting(
        2.0,
        "Limit each feature to this many standard deviations from its mean. 0 sets no limit.",
        Number(0),
        published=0.0,
    )
    panel: int | None = _panel()


@dataclass(frozen=True)
class Clinic(Settings):
    """How a model would be used."""

    section = "Clinical use"
    specificity: float = setting(
        0.9, "Also fix a cut-off that has this specificity in the training cohort.", OPEN_SHARE
    )
    prevalence: float | None = setting(
        None,
        "The share of cases among the patients that it is meant for. Default: the test cohort's.",
        OPEN_SHARE,
    )
    time_unit: str | None = setting(None, "The unit of the survival times, such as years.", Text("UNIT"))


@dataclass(frozen=True)
class Repeats(Settings):
    """Repeats of a whole chain: inside folds, on shuffled outcomes, and on subsamples."""

    section = "Repeats"
    cv: int | None = setting(
        None, "With no test cohort, cross-validate the whole analysis in this many folds.", IntRange(min=2)
    )
    y_randomise: int = setting(
        0, "Repeat the whole analysis this many times on shuffled outcomes.", IntRange(min=0)
    )
    seed: int = _seed()
    cv_by: str | None = setting(None, "Leave out each level of this column in turn, such as a site.", COLUMN)
    resamples: int = setting(
        0,
        "Repeat the analysis on this many random halves of the subjects, to see which findings are stable.",
        IntRange(min=0),
    )

    @property
    def in_folds(self) -> bool:
        return bool(self.cv or self.cv_by)


@dataclass(frozen=True)
class Kernel(Settings):
    """JDINAC's pair densities: the splits, the smoothing, and how many pairs each split keeps."""

    section = "Densities"
    splits: int = setting(20, "How many models to fit. Each random halving gives two.", IntRange(min=2))
    max_pairs: int = setting(1000, "Each split keeps this many of the best pairs.", COUNT, published=10**9)
    dependence_only: bool = setting(False, "Look only at how two features relate, not at their own levels.")
    bandwidth: float = setting(
        1.5, "The kernel's width, as a multiple of Silverman's rule.", Number(0.01, 100), published=1.0
    )
    pseudo_count: float = setting(
        0.5,
        "Add this many samples' kernel mass to both densities, to steady their ratio.",
        Number(1e-3, 1e3),
        published=0.001,
    )
    seed: int = _seed()


@dataclass(frozen=True)
class Selection(Settings):
    """How each split's model chooses among its pairs."""

    section = "Model"
    ridge: float = _ridge(0.3)
    folds: int | None = _folds()
    leave_one_out: bool = _leave_one_out()
    lambda_rule: str = _lambda_rule("1se", published="min")
    seed: int = _seed()


@dataclass(frozen=True)
class Verdict(Settings):
    """What is made of the splits' models."""

    section = "Model"
    min_weight: int | None = setting(
        None, "How many splits must select a pair to make it an edge. Default: a fifth of them.", COUNT
    )
    cutoff: str = _cutoff()
    test_scale: str | None = _test_scale()
    pairs_only: bool = setting(
        False, "Predict from the pairs alone, without single features.", published=True
    )
    panel: int | None = _panel()


@dataclass(frozen=True)
class Shape(Settings):
    """The test of changed dependence that gives JDINAC's pairs their q-values."""

    section = "Test of the pairs"
    shape_permutations: int = setting(200, "How many permutations to make. 0 makes no test.", IntRange(min=0))
    shape_features: int = setting(
        1000, "Test the pairs of at most this many features, the most variable ones.", IntRange(2, 5000)
    )
    seed: int = _seed()


@dataclass(frozen=True)
class Pooling(Settings):
    """How several cohorts' results are joined."""

    section = "Joining"
    effect: str = setting(
        "standardised",
        "Pool each feature's effects in its standard deviations, or as they are if all cohorts share a "
        "scale.",
        OneOf("standardised raw"),
    )


@dataclass(frozen=True)
class Scenario(Settings):
    """A simulated study."""

    section = "Simulation"
    scenario: str = setting(
        "rewired",
        "What differs between the groups.",
        OneOf(
            "rewired null jdinac-1 jdinac-2 jdinac-3 jdinac-4 jdinac-exponential jdinac-variance "
            "jdinac-outliers jdinac-unbalanced"
        ),
    )
    n_features: int = setting(100, "How many features to draw.", IntRange(min=5))
    n_per_group: int = setting(100, "How many samples each group of each cohort has.", IntRange(min=2))
    seed: int = _seed()


_file = partial(Option, None, kind=FILE)
_OTHERS = {
    "Study": {
        "matrix": _file(
            "The measurements: text, xlsx, Parquet, BIOM, qza, h5ad or a 10x folder.", required=True
        ),
        "samples": _file("The sample sheet. Not needed if the matrix file holds the groups too."),
        "features": _file("Use only these feature ids, one on each line.", made_as="selected.txt"),
        "names": Option((), "A name for each layer. Default: layer1, layer2.", CommaList()),
    },
    "Test cohort": {
        "test_matrix": _file("The measurements of an independent cohort."),
        "test_samples": _file("The test cohort's sample sheet."),
    },
    "Inputs": {
        "fit": _file("glasso-fit.json, for its penalties.", made_as="glasso-fit.json"),
        "expect": _file(
            "Another cohort's edges.tsv, to test whether its rewiring recurs here.", made_as="edges.tsv"
        ),
        "edges": _file("edges.tsv from perm-diffnet.", required=True, made_as="edges.tsv"),
        "diffnet": _file("perm-diffnet.json. Default: the one beside --edges.", made_as="perm-diffnet.json"),
        "pvalues": _file("de.tsv, or a DESeq2, limma or edgeR table.", required=True, made_as="de.tsv"),
        "rewiring": _file(
            "rewiring.tsv or scan.tsv, to class the features. Default: the one beside --edges.",
            made_as="rewiring.tsv scan.tsv",
        ),
        "test_pvalues": _file(
            "A table like --pvalues, from an independent cohort.", made_as="test-de.tsv de.tsv"
        ),
        "p_column": Option(
            None,
            "The column of p-values, if its name is unusual. If there is no header, give its number.",
            COLUMN,
        ),
        "contrasts": _file("The sheet of contrasts: delimited text or xlsx.", required=True),
        "cohorts": _file("The sheet of cohorts: delimited text or xlsx.", required=True),
        "results": Option(
            (),
            "A folder of results, from one step or a whole analysis. Repeatable.",
            click.Path(exists=True, file_okay=False, path_type=Path),
            required=True,
            multiple=True,
        ),
    },
    "Sets": {
        "sets": _file("Pathways or other sets: a GMT file, or a table of set and feature."),
        "regulators": _file("A table of regulator and target."),
        "no_sets": Option(False, "Test no sets. Otherwise modules are tested, if no file gives sets."),
        "no_scan": Option(False, "Leave out the scan of plain correlations."),
    },
    "Densities": {
        "pairs": _file("Consider only these pairs: a table with two feature ids on each line."),
        "write_features": Option(False, "Also write the pairs' cross-fitted log ratios, for other learners."),
    },
    "Model": {
        "ranking": _file("ranking.tsv from activity-score. Default: every feature.", made_as="ranking.tsv"),
        "densities": _file("densities.npz from kde-pairs: fit JDINAC's ensemble.", made_as="densities.npz"),
        "products": Option(False, "Fit on the products of every two features (cPLR)."),
        "model": _file("Apply this saved model to --matrix.", made_as="classifier.npz cox-model.npz"),
        "absent_as_zero": Option(False, "With --model: a feature that --matrix lacks was not detected."),
    },
    "Shards": {
        "shard": Option(None, "Do only part K of N, and write shard-K-of-N.npz.", ShardNumber()),
        "merge": Option(
            (),
            "A shard, or a folder of them, to join into the results. Repeatable.",
            click.Path(exists=True, path_type=Path),
            made_as="shard-*.npz",
            multiple=True,
        ),
    },
    "Report": {
        "annotations": _file("A table of feature ids and the names to show in their place."),
        "label": Option(None, "The column of names, in that table or else in the matrix.", COLUMN),
        "no_values": Option(False, "Leave the samples' values, and all plots of them, out of the report."),
        "draw": Option(
            (), "Also draw this feature, set, or pair such as TP53,MDM2. Repeatable.", NAME, multiple=True
        ),
        "no_report": Option(False, "Write the steps' files only."),
    },
    "Running": {
        "out": Option(
            None,
            "The folder for the results. It is made if need be.",
            click.Path(file_okay=False, path_type=Path),
        ),
        "threads": Option(None, "The most threads to use, memory allowing. Default: all cores.", COUNT),
        "check": Option(False, "Only look for faults in the files and the options. Nothing is written."),
        "force": Option(False, "Replace files in --out that this command did not write."),
        "quiet": Option(False, "Print nothing but errors."),
    },
}
OPTIONS = {
    **{name: option for kind in Settings.__subclasses__()[::-1] for name, option in kind.options().items()},
    **{
        name: replace(option, name=name, section=section)
        for section, options in _OTHERS.items()
        for name, option in options.items()
    },
}
"""All options by name: the settings, and the inputs and switches that belong to no settings class."""
