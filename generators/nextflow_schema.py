"""The pipeline's schema, from the options of the two chains.

The pipeline takes its help and its checks from the schema. A parameter's `commands` says which
subcommands of netmarker it is passed to, and `combinations` which parameters need or exclude each other.
"""

import json
import re
from typing import Any

import click

from generators import FULL_IMAGE
from netmarker.combinations import COMBINATIONS
from netmarker.commands import COMMANDS
from netmarker.option import CommaList, Option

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
    "cohorts": {
        "type": "string",
        "format": "file-path",
        "description": "A sheet of cohorts and their layers, in place of --matrix and --samples.",
    },
    "shards": {
        "type": "integer",
        "minimum": 1,
        "default": 1,
        "description": "Spread each long step, and the folds, shuffles and subsamples, over this many tasks.",
    },
    "image": {
        "type": "string",
        "default": FULL_IMAGE,
        "description": "The suite image, or the path of its SIF file.",
    },
    "help": {"type": "boolean", "description": "Show the parameters and stop."},
}
SET_BY_PIPELINE = {
    "out",
    "threads",
    "quiet",
    "force",
    "no_report",
    "contrasts",
    "results",
    "shard",
    "merge",
    "check",
}
# Options of steps that the chains lack.
BEYOND_CHAINS = {"omics-prep": ("qc_samples", "max_qc_cv"), "cohort-meta": ("effect",)}


def describe(option: Option) -> dict[str, Any]:
    """An option's type, range and default in JSON Schema."""
    kind = option.kind
    entry: dict[str, Any] = {"type": "string"}
    if kind is click.BOOL:
        entry["type"] = "boolean"
    elif isinstance(kind, click.Choice):
        entry["enum"] = list(kind.choices)
    elif option.is_path:
        entry["format"] = "file-path"
    elif isinstance(kind, click.IntRange | click.FloatRange):
        entry["type"] = "integer" if isinstance(kind, click.IntRange) else "number"
        entry["exclusiveMinimum" if kind.min_open else "minimum"] = kind.min
        entry["exclusiveMaximum" if kind.max_open else "maximum"] = kind.max
    elif isinstance(kind, CommaList) or option.multiple:
        entry["type"] = ["string", "array"]
    entry["default"] = None if kind is click.BOOL or option.default == () else option.default
    takers = [
        name for name, each in COMMANDS.items() if any(o.flag == option.flag for o in each.options.values())
    ]
    entry |= {"description": option.help, "commands": takers}
    return {key: value for key, value in entry.items() if value is not None}


def schema() -> str:
    indeed, jdinac = COMMANDS["indeed"].options, COMMANDS["jdinac"].options
    options = {name: option for name, option in (indeed | jdinac).items() if name not in SET_BY_PIPELINE}
    options |= {name: COMMANDS[step].options[name] for step, names in BEYOND_CHAINS.items() for name in names}
    sections: dict[str, dict[str, Any]] = {"Pipeline": PIPELINE}
    for name, option in options.items():
        entry = sections.setdefault(option.section, {})[option.flag[2:].replace("-", "_")] = describe(option)
        if indeed.get(name, option).default != option.default:
            entry["description"] += (
                f" Default: {indeed[name].default} in INDEED, {entry.pop('default')} in JDINAC."
            )
    groups = {
        title.lower().replace(" ", "_"): {"title": title, "type": "object", "properties": properties}
        for title, properties in sections.items()
    }
    groups["pipeline"]["required"] = ["outdir"]
    combinations = [
        each._asdict()
        | {"message": re.sub(r"(?<=--)[a-z-]+", lambda flag: flag[0].replace("-", "_"), each.message)}
        | {"needs": [name for name in each.needs if name in options]}
        for each in COMBINATIONS
        if each.option in options and options.keys() & {*each.needs, each.excludes}
    ]
    content = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "netmarker pipeline parameters",
        "type": "object",
        "$defs": groups,
        "allOf": [{"$ref": f"#/$defs/{name}"} for name in groups],
        "combinations": combinations,
    }
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"
