"""What a command writes. Light to import, so that it can be stated beside the command's options."""

from dataclasses import dataclass

RECORDS = [
    "contrasts",
    "diffnet-simulate",
    "omics-prep",
    "de-test",
    "glasso-fit",
    "perm-diffnet",
    "activity-score",
    "kde-pairs",
    "l1-classify",
    "survival-eval",
    "cv",
    "y-randomise",
    "indeed",
    "jdinac",
    "diffnet-report",
]


@dataclass(frozen=True)
class Job:
    """``files`` are glob patterns. It may replace the files of earlier records that have its ``roles``."""

    roles: tuple[str, ...]
    files: tuple[str, ...]

    def __add__(self, other: "Job") -> "Job":
        return Job(self.roles + other.roles, self.files + other.files)
