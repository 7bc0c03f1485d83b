"""Files that are made from the list of commands and their options. `make generate` writes them."""

import tomllib
from pathlib import Path

from netmarker import __version__

ROOT = Path(__file__).parents[1]
NOTICE = "Written by `make generate`. Do not edit."

_PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT, BUILD_REQUIREMENTS = _PYPROJECT["project"], _PYPROJECT["build-system"]["requires"]
_ADDRESSES = tomllib.loads((ROOT / "addresses.toml").read_text("utf-8"))
REPOSITORY, REGISTRY = (_ADDRESSES[name].rstrip("/") for name in ("repository", "registry"))
IMAGE = f"{REGISTRY}/netmarker:{__version__}".removeprefix("/")
# Nextflow puts its docker.registry before any name without a host. This is a local image's name in full.
FULL_IMAGE = IMAGE if REGISTRY else f"docker.io/library/{IMAGE}"
BIOCONTAINERS = {engine: _ADDRESSES[f"biocontainer_{engine}"] for engine in ("docker", "singularity")}
AUTHOR = "The netmarker developers"
