"""The command reference. Sections that most commands share are given once, at the end."""

import inspect

import click

from netmarker.cli.executable import Executable
from netmarker.cli.main import netmarker

SHARED = ("Preparation", "File layout", "Running")


def table(command: Executable, title: str) -> str:
    context = click.Context(command, show_default=True)
    rows = [option.get_help_record(context) for option in command.sections[title]]
    cells = [(f"`{flag}`", text.replace("  [", " [")) for flag, text in rows]
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in cells]
    return "\n".join([f"| {title} | |", "|---|---|", *lines])


def page() -> str:
    shared = {title: table(netmarker.commands["indeed"], title) for title in SHARED}
    parts = [
        "# Commands",
        "Generated from the commands by `make generate`. Each is also a subcommand of `netmarker`.",
    ]
    for name, command in netmarker.commands.items():
        tables = {title: table(command, title) for title in command.sections}
        common = [title for title, text in tables.items() if shared.get(title) == text]
        parts += [f"## {name}", inspect.cleandoc(command.help)]
        if command.spec.layer == "steps" and command.spec.outputs:
            rows = [f"| `{output.name}` | {output.about} |" for output in command.spec.outputs]
            parts.append("\n".join([f"| Writes `{name}.json` and | |", "|---|---|", *rows]))
        parts += [text for title, text in tables.items() if title not in common]
        if common:
            parts.append(f"[Shared options](#shared-options): {', '.join(common).lower()}.")
    return "\n\n".join([*parts, "## Shared options", *shared.values()]) + "\n"
