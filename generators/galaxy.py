"""A Galaxy macro for each option, with the option's own type, default, range and choices.

A wrapper places a field with <expand macro="--max-q"/>. Those that it does not place go into its last
section. wording.toml has any labels that suit a form better than an option's help.
"""

import json
import re
import tomllib
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, parse, tostring

import click

from generators import NOTICE, REPOSITORY, ROOT
from generators.rendering import as_yaml
from netmarker.commands import COMMANDS, Command
from netmarker.option import CommaList, Option
from netmarker.settings import OPTIONS

WRAPPERS = ROOT / "galaxy_wrappers"
WORDING = tomllib.loads((WRAPPERS / "wording.toml").read_text("utf-8"))
WITH_FORMS = [command for command in COMMANDS.values() if command.executable or command.layer == "chains"]
SET_BY_GALAXY = {"out", "threads", "force", "quiet", "check", "no_report", "contrasts"}
# A workflow's steps and their files are fixed, so its settings cannot change them.
NOT_PLANNED = {"no_scan", "no_sets", "features", "pairs", "results", "shard", "merge"}
# These are no steps of one analysis, and take no settings from it.
BEFORE_OR_AFTER = {"diffnet-simulate", "omics-prep", "cohort-meta"}


def macro_name(option: Option) -> str:
    return "--" + option.name.replace("_", "-")


def form_default(option: Option) -> Any:
    """A form always sends its value. So it shows a default only where nothing else could have replaced it."""
    variants = [
        command.options[option.name] for command in COMMANDS.values() if option.name in command.options
    ]
    settled = all(each.published is None and each.default == option.default for each in variants)
    return WORDING.get(option.name, {}).get(
        "default", option.default if settled and option.default != () else None
    )


def field_macro(option: Option, *, not_default: bool = False) -> Element:
    """A branch of a form may exist in order to leave the default, which it then does not offer."""
    words, default = WORDING.get(option.name, {}), form_default(option)
    kind = option.kind.item if isinstance(option.kind, CommaList) and "choices" in words else option.kind
    label, _, rest = re.sub(r" Default: .*", "", option.help).partition(". ")
    stated = re.search(r" Default: (.*)\.", option.help)
    fallback = (
        stated[1]
        if stated
        else option.default
        if option.published is not None and kind is not click.BOOL
        else None
    )
    hint = f"If empty: {fallback}." if fallback is not None and not option.is_path else ""
    tokens = {
        "label": words.get("label", label.rstrip(".")),
        "help": f"{words.get('help', '' if words else rest)} {hint}".strip(),
    }
    attributes = {"argument": option.flag, "type": "text"}
    if kind is click.BOOL:
        attributes |= {"type": "hidden", "value": "true"} if words.get("hidden") else {"type": "boolean"}
    else:
        tokens["optional"] = json.dumps(default is None and not option.required and not not_default)
        attributes["optional"] = "@OPTIONAL@"
    if option.is_path or "format" in words:
        attributes |= {"type": "data", "format": words.get("format", "@TABLE_FORMATS@")}
        attributes |= {"multiple": "true"} if option.multiple else {}
    elif isinstance(kind, click.Choice):
        attributes["type"] = "select"
    elif default is not None and kind is not click.BOOL:
        tokens["value"], attributes["value"] = str(default), "@VALUE@"
    if isinstance(kind, click.IntRange | click.FloatRange):
        attributes["type"] = "integer" if isinstance(kind, click.IntRange) else "float"
        attributes |= {
            name: f"{bound:g}" for name, bound in (("min", kind.min), ("max", kind.max)) if bound is not None
        }

    macro = Element(
        "xml",
        {
            "name": macro_name(option) + "-other" * not_default,
            **{f"token_{name}": text for name, text in tokens.items()},
        },
    )
    field = SubElement(
        macro, "param", attributes | ({} if words.get("hidden") else {"label": "@LABEL@", "help": "@HELP@"})
    )
    if isinstance(kind, click.Choice):
        choices = [each for each in kind.choices if each != option.default or not not_default]
        for choice in choices:
            selected = {"selected": "true"} if choice == (choices[0] if not_default else default) else {}
            text = words.get("choices", {}).get(choice, choice.capitalize())
            SubElement(field, "option", {"value": choice, **selected}).text = text
    if attributes["type"] == "text":
        # Text is passed as typed, which is safe only because it never reaches a command line.
        SubElement(field, "sanitizer", sanitize="false")
    SubElement(field, "yield")
    return macro


def unplaced(command: Command) -> list[Option]:
    """The form of plan-analysis has a branch for each chain."""
    macros = {each.get("name"): each for each in parse(WRAPPERS / "tools/fields.xml").iter("xml")}

    def expanded(element: Element) -> set[str]:
        names = {each.attrib["macro"].removesuffix("-other") for each in element.iter("expand")}
        return names.union(*(expanded(macros[name]) for name in names if name in macros))

    tool = command.identifier if command.executable else "plan_analysis"
    placed = expanded(parse(WRAPPERS / f"tools/{tool}.xml").getroot())
    left_out = SET_BY_GALAXY if command.executable else SET_BY_GALAXY | NOT_PLANNED
    return [
        each
        for each in command.options.values()
        if each.name not in left_out and macro_name(each) not in placed
    ]


def shed() -> str:
    addresses = {
        "homepage_url": REPOSITORY,
        "remote_repository_url": f"{REPOSITORY}/tree/main/galaxy_wrappers/tools",
    }
    summary = "Biomarkers from differential molecular networks"
    about = (
        "netmarker finds biomarkers from how molecular networks are rewired between groups of samples, by "
        "INDEED and JDINAC, and tests them on independent patients."
    )
    return as_yaml(
        {
            "name": "netmarker",
            "owner": "iuc",
            "description": summary,
            "long_description": about,
            **(addresses if REPOSITORY else {}),
            "categories": ["Systems Biology", "Statistics", "Transcriptomics", "Metabolomics", "Proteomics"],
            "type": "unrestricted",
            "auto_tool_repositories": {
                "name_template": "{{ tool_id }}",
                "description_template": "{{ tool_name }} from the netmarker suite",
            },
            "suite": {"name": "suite_netmarker", "description": summary, "long_description": about},
        }
    )


def files() -> dict[str, str]:
    options = {name: option for command in WITH_FORMS for name, option in command.options.items()}
    options |= {name: OPTIONS[name] for name in options if name in OPTIONS}
    root = Element("macros")
    root.extend(field_macro(option) for name, option in sorted(options.items()) if name not in SET_BY_GALAXY)
    root.append(field_macro(OPTIONS["association"], not_default=True))
    for command in WITH_FORMS:
        fields = [macro_name(option) for option in unplaced(command)]
        fields += ["settings"] if command.executable and command.name not in BEFORE_OR_AFTER else []
        macro = SubElement(root, "xml", name=f"more_{command.identifier}")
        if fields:
            section = SubElement(macro, "section", name="more", title="More options")
            section.extend(Element("expand", macro=name) for name in fields)
    indent(root, "    ")
    return {
        "galaxy_wrappers/tools/options.xml": f"<!-- {NOTICE} -->\n{tostring(root, 'unicode')}\n",
        "galaxy_wrappers/tools/.shed.yml": shed(),
    }
