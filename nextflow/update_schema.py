"""Write nextflow_schema.json from the executables' own options: python nextflow/update_schema.py

The pipeline takes its help and its checks from the schema. A parameter's `commands` says which
subcommands of netmarker it is passed to.
"""

import json
from pathlib import Path
from typing import Any

import click

from netmarker import __version__
from netmarker.cli.executable import Executable
from netmarker.cli.main import netmarker

PIPELINE = {
    "outdir": {"type": "string", "format": "directory-path", "description": "The folder for the results."},
    "method": {
        "type": "string",
        "enum": ["indeed", "jdinac", "both"],
        "default": "indeed",
        "description": "Which analysis to run.",
    },
    "contrasts": {
        "type": "string",
        "format": "file-path",
        "description": "A sheet with the columns id, variable, reference, target and blocking.",
    },
    "shards": {
        "type": "integer",
        "minimum": 1,
        "default": 1,
        "description": "Spread the permutations, and the splits, over this many tasks.",
    },
    "image": {
        "type": "string",
        "default": f"netmarker:{__version__}",
        "description": "The suite image, or the path of its SIF file.",
    },
    "help": {"type": "boolean", "description": "Show the parameters and stop."},
}
OWN_FLAGS = {"--out", "--params", "--threads", "--quiet", "--force", "--no-report"}


def parameter_name(option: click.Parameter) -> str:
    return option.opts[0].removeprefix("--").replace("-", "_")


def describe(option: click.Option) -> dict[str, Any]:
    """An option's type, range and default in JSON Schema."""
    kind = option.type
    entry: dict[str, Any] = {"type": "string"}
    if option.is_flag:
        return {"type": "boolean"}
    if isinstance(kind, click.Choice):
        entry["enum"] = list(kind.choices)
    elif isinstance(kind, click.Path):
        entry["format"] = "file-path"
    elif isinstance(kind, click.IntRange | click.FloatRange):
        entry["type"] = "integer" if isinstance(kind, click.IntRange) else "number"
        entry["exclusiveMinimum" if kind.min_open else "minimum"] = kind.min
        entry["exclusiveMaximum" if kind.max_open else "maximum"] = kind.max
    elif kind.name == "list":
        entry["type"] = ["string", "array"]
    entry["default"] = option.to_info_dict()["default"]
    return {key: value for key, value in entry.items() if value is not None}


def schema() -> dict[str, Any]:
    sections: dict[str, dict[str, Any]] = {"Pipeline": PIPELINE}
    for name in ("indeed", "jdinac"):
        command = netmarker.commands[name]
        assert isinstance(command, Executable)
        for title, options in command.sections.items():
            for option in options:
                flag = option.opts[0]
                if flag in OWN_FLAGS:
                    continue
                takers = [
                    each.name
                    for each in netmarker.commands.values()
                    if any(flag in other.opts and not other.hidden for other in each.params)
                ]
                entry = {**describe(option), "description": option.help, "commands": takers}
                key = parameter_name(option)
                section = next((each for each in sections.values() if key in each), None)
                if section is None:
                    sections.setdefault(title, {})[key] = entry
                elif "default" not in entry:
                    # The two methods' defaults differ, as JDINAC's help explains.
                    section[key] = entry
    groups = {
        title.lower().replace(" ", "_"): {"title": title, "type": "object", "properties": properties}
        for title, properties in sections.items()
    }
    groups["pipeline"]["required"], groups["study"]["required"] = ["outdir"], ["matrix"]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "netmarker pipeline parameters",
        "type": "object",
        "$defs": groups,
        "allOf": [{"$ref": f"#/$defs/{name}"} for name in groups],
    }


if __name__ == "__main__":
    text = json.dumps(schema(), indent=1, ensure_ascii=False)
    Path(__file__).with_name("nextflow_schema.json").write_text(text + "\n", encoding="utf-8")
