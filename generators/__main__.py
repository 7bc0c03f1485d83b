"""Write every generated file. With --check, name those that are out of date and fail."""

import re
import sys

from generators import ROOT, galaxy, nextflow_modules, nextflow_schema, reference
from netmarker.commands import COMMANDS


def with_scripts(pyproject: str) -> str:
    executables = [command for command in COMMANDS.values() if command.executable]
    lines = [f'{each.name} = "netmarker.cli.main:executables.{each.identifier}"\n' for each in executables]
    return re.sub(r'(?:.* = "netmarker\.cli\.main:executables\..*\n)+', "".join(lines), pyproject)


def main() -> None:
    files = {
        "pyproject.toml": with_scripts((ROOT / "pyproject.toml").read_text("utf-8")),
        "docs/commands.md": reference.page(),
        "nextflow/nextflow_schema.json": nextflow_schema.schema(),
        **nextflow_modules.files(),
        **galaxy.files(),
    }
    stale = [
        name
        for name, text in files.items()
        if not (ROOT / name).exists() or (ROOT / name).read_text("utf-8") != text
    ]
    if stale and "--check" in sys.argv:
        sys.exit(f"Out of date, so run `make generate`: {', '.join(stale)}")
    for name in stale:
        (ROOT / name).parent.mkdir(exist_ok=True)
        (ROOT / name).write_text(files[name], "utf-8")
        print("Wrote", name)


if __name__ == "__main__":
    main()
