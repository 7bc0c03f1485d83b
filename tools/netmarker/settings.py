"""Every setting and its default. Light to import, so that the commands' help can show them."""

from dataclasses import dataclass

from netmarker.allowed import Checked

SEED = 1
FOLDS = 5
CANDIDATE_P = 0.05
SIGNIFICANT_Q = 0.1


@dataclass(frozen=True)
class Layout(Checked):
    """What settles a matrix file that can be read in more than one way."""

    sheet: str | None = None
    layer: str | None = None
    samples_in: str | None = None
    id_column: str | None = None
    sample_prefix: str | None = None
    set_aside: str | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class Design(Checked):
    """Which columns of the sample sheet play which part."""

    group: str = "group"
    case: str | None = None
    control: str | None = None
    covariates: tuple[str, ...] = ()
    pair: str | None = None
    time: str | None = None
    event: str | None = None
    event_level: str | None = None
    horizon: float | None = None
    batch: str | None = None


@dataclass(frozen=True)
class Recipe(Checked):
    """How a study is prepared. With the defaults every feature and value stays as it is."""

    merge_duplicates: str | None = None
    rank: str | None = None
    sum_by: tuple[str, ...] = ()
    zero_as_missing: bool = False
    normalise: str | None = None
    transform: str | None = None
    max_missing: float | None = None
    max_zeros: float | None = None
    min_prevalence: float | None = None
    min_variance: float | None = None
    top_variable: int | None = None
    impute: str | None = None


@dataclass(frozen=True)
class Expression(Checked):
    """The test of each feature on its own. Without ``test``, the design decides."""

    test: str | None = None
    max_q: float = 0.05
    min_selected: int | None = None
    as_published: bool = False


@dataclass(frozen=True)
class Penalty(Checked):
    """The graphical lasso's λ: one for all groups, one for each, or none to cross-validate it."""

    lambdas: tuple[float, ...] = ()
    separate_lambdas: bool = False
    seed: int = SEED
    as_published: bool = False


@dataclass(frozen=True)
class Permutation(Checked):
    """The permutation test of edges."""

    permutations: int = 1000
    null: str = "labels"
    association: str = "partial"
    seed: int = SEED
    as_published: bool = False


@dataclass(frozen=True)
class Activity(Checked):
    """Which edges make neighbours, and how many features count as the top of a ranking.

    With neither limit, the significant edges do. With both, ``max_edge_q`` decides.
    """

    max_edge_p: float | None = None
    max_edge_q: float | None = None
    top: int = 50

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_edge_p is None and self.max_edge_q is None:
            object.__setattr__(self, "max_edge_q", SIGNIFICANT_Q)

    @property
    def candidate_p(self) -> float:
        """The p-value under which an edge is a candidate."""
        return CANDIDATE_P if self.max_edge_p is None else self.max_edge_p

    @property
    def rule(self) -> str:
        return f"p < {self.max_edge_p:g}" if self.max_edge_q is None else f"q <= {self.max_edge_q:g}"


@dataclass(frozen=True)
class Validation(Checked):
    """The L1 model that is fitted on the training cohort and judged on the test cohort."""

    top: int = Activity.top
    folds: int | None = None
    leave_one_out: bool = False
    lambda_rule: str = "min"
    refit: bool = False
    cutoff: str = "0.5"
    random_sets: int = 20
    test_scale: str | None = None
    seed: int = SEED


@dataclass(frozen=True)
class Repeats(Checked):
    """Repeats of a whole chain: inside folds, and on shuffled outcomes."""

    cv: int | None = None
    y_randomise: int = 0
    seed: int = SEED

    @property
    def runs(self) -> int:
        """How often the chain runs in all."""
        return 1 + (self.cv or 0) + self.y_randomise * (self.cv or 1)


@dataclass(frozen=True)
class Kernel(Checked):
    """JDINAC's pair densities: the splits, the smoothing, and how many pairs each split keeps."""

    splits: int = 20
    max_pairs: int = 1000
    dependence_only: bool = False
    bandwidth: float = 1.5
    pseudo_count: float = 0.5
    seed: int = SEED


@dataclass(frozen=True)
class Selection(Checked):
    """How each split's model chooses among its pairs."""

    ridge: float = 0.3
    folds: int | None = None
    leave_one_out: bool = False
    lambda_rule: str = "1se"
    seed: int = SEED


@dataclass(frozen=True)
class Verdict(Checked):
    """What is made of the splits' models. Without ``min_weight``, an edge needs a fifth of them."""

    min_weight: int | None = None
    cutoff: str = Validation.cutoff
    test_scale: str | None = None


PUBLISHED: dict[type, dict[str, object]] = {
    Expression: {"as_published": True},
    Penalty: {"as_published": True, "separate_lambdas": True},
    Permutation: {"as_published": True, "null": "within-group"},
    Activity: {"max_edge_p": CANDIDATE_P},
    Validation: {"refit": True, "leave_one_out": True},
    Kernel: {"bandwidth": 1.0, "pseudo_count": 0.001, "max_pairs": 10**9},
    Selection: {"ridge": 0.0, "lambda_rule": "min"},
}
"""The papers' own choices, where they differ from the defaults: ``Kernel(**PUBLISHED[Kernel])``."""
