"""The Conda recipe, in Bioconda's form, with the requirements of pyproject.toml."""

import re

from generators import BUILD_REQUIREMENTS, PROJECT
from generators.rendering import render
from netmarker.commands import COMMANDS

# Conda's matplotlib would bring a window toolkit.
_CONDA_NAMES = {"matplotlib": "matplotlib-base"}


def _in_conda(requirements: list[str]) -> list[str]:
    return [
        re.sub(r"^[\w-]+", lambda name: f"{_CONDA_NAMES.get(name[0], name[0])} ", each)
        for each in requirements
    ]


def recipe(url: str = '{{ environ["SDIST_URL"] }}', sha256: str = '{{ environ["SDIST_SHA256"] }}') -> str:
    """A repository cannot hold its own sdist's digest, so by default the environment names the sdist."""
    return render(
        "meta.yaml",
        url=url,
        sha256=sha256,
        summary=PROJECT["description"],
        oldest_python=PROJECT["requires-python"].removeprefix(">=").replace(".", ""),
        host=_in_conda(BUILD_REQUIREMENTS),
        run=_in_conda(PROJECT["dependencies"]),
        executables=[name for name, command in COMMANDS.items() if command.executable],
    )
