"""Write every generated file. With --check, name those that are out of date and fail."""

import re
import sys

from generators import FULL_IMAGE, IMAGE, ROOT, conda, galaxy, galaxy_workflows, nextflow_schema, reference
from generators.nextflow_modules import modules
from generators.nextflow_tests import tested_files
from netmarker import __version__
from netmarker.commands import COMMANDS

_SCRIPTS = "".join(
    f'{each.name} = "netmarker.cli.main:executables.{each.identifier}"\n'
    for each in COMMANDS.values()
    if each.executable
)
# The generated parts of files that are written by hand: a pattern, and the text that takes its place.
_PARTS = {
    "pyproject.toml": {r'(?:.* = "netmarker\.cli\.main:executables\..*\n)+': _SCRIPTS},
    "CITATION.cff": {r"(?<=\nversion: ).*": __version__},
    "nextflow/nextflow.config": {r"(?<= version = ')[^']*": __version__, r"(?<= \?: ')[^']*": FULL_IMAGE},
    "galaxy_wrappers/tools/macros.xml": {
        r'(?<=name="@TOOL_VERSION@">)[^<]*': __version__,
        r'(?<=<container type="docker">)[^<]*': IMAGE.replace(__version__, "@TOOL_VERSION@"),
    },
}


def _updated(name: str) -> str:
    text = (ROOT / name).read_text("utf-8")
    for pattern, part in _PARTS[name].items():
        text = re.sub(pattern, part, text)
    return text


def _parts() -> dict[str, str]:
    return {
        **{name: _updated(name) for name in _PARTS},
        "docs/commands.md": reference.page(),
        "conda/meta.yaml": conda.recipe(),
        "nextflow/nextflow_schema.json": nextflow_schema.schema(),
        **{f"nextflow/modules/{name}": text for name, text in tested_files(modules(), "netmarker").items()},
        **galaxy.files(),
    }


def main() -> None:
    # The workflows are made from the wrappers, which must be written first.
    for make in (_parts, galaxy_workflows.files):
        stale = {
            name: text
            for name, text in make().items()
            if not (ROOT / name).exists() or (ROOT / name).read_text("utf-8") != text
        }
        if stale and "--check" in sys.argv:
            sys.exit(f"Out of date, so run `make generate`: {', '.join(stale)}")
        for name, text in stale.items():
            (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
            (ROOT / name).write_text(text, "utf-8")
            print("Wrote", name)


if __name__ == "__main__":
    main()
