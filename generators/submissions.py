"""Lay out what each registry takes: python -m generators.submissions FOLDER [SDIST]

The folders in FOLDER are named after the registries' repositories, and have those repositories' own paths.
"""

import hashlib
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from generators import REPOSITORY, ROOT, conda
from generators.nextflow_modules import modules
from generators.nextflow_tests import tested_files
from netmarker import __version__


def written(sdist: Path | None) -> dict[str, str]:
    # nf-core names a module tool/subtool, with no punctuation, and needs only one for each command.
    renamed = {
        each.command: replace(each, folder=f"netmarker/{each.command.replace('-', '')}") for each in modules()
    }
    files = tested_files(list(renamed.values()), "nfcore")
    made = {f"nf-core-modules/modules/nf-core/{name}": text for name, text in files.items()}
    if sdist and REPOSITORY:
        url = f"{REPOSITORY}/releases/download/v{__version__}/{sdist.name}".replace(
            __version__, "{{ version }}"
        )
        digest = hashlib.sha256(sdist.read_bytes()).hexdigest()
        made["bioconda-recipes/recipes/netmarker/meta.yaml"] = conda.recipe(url, digest)
    else:
        print("Bioconda's recipe is left out. It needs the sdist, and a repository in addresses.toml.")
    return made


def main(folder: Path, sdist: Path | None = None) -> None:
    for name, text in written(sdist).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    for ours, theirs in (("tools", "tools-iuc/tools/netmarker"), ("workflows", "iwc/workflows/netmarker")):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "galaxy_wrappers" / ours, folder / theirs, ignore=ignored, dirs_exist_ok=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
