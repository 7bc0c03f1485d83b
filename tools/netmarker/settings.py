"""Every setting and its default. Light to import, so that the commands' help can show them."""

from dataclasses import dataclass

SEED = 1


@dataclass(frozen=True)
class Layout:
    """What settles a matrix file that can be read in more than one way."""

    sheet: str | None = None
    layer: str | None = None
    samples_in: str | None = None
    id_column: str | None = None
    sample_prefix: str | None = None
    annotations: str | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class Design:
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
