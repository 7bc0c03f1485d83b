"""A Galaxy macro for each option, with the option's own type, default, range and choices.

A wrapper places a field with <expand macro="--max-q"/>. Those that it does not place go into its last
section, and into the state of each workflow step that uses it. wording.toml has any labels that suit a form
better than an option's help.
"""

import json
import re
import tomllib
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, parse, tostring

import click

from generators import NOTICE, ROOT
from netmarker.commands import COMMANDS, Command
from netmarker.option import CommaList, Option
from netmarker.settings import OPTIONS

WRAPPERS = ROOT / "galaxy_wrappers"
WORDING = tomllib.loads((WRAPPERS / "wording.toml").read_text("utf-8"))
EXECUTABLES = [command for command in COMMANDS.values() if command.executable]
SET_BY_GALAXY = {"out", "threads", "force", "quiet"}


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


def field_macro(option: Option) -> Element:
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
        tokens["optional"] = json.dumps(
            default is None and not option.required and not words.get("not_default")
        )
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
        "xml", {"name": macro_name(option), **{f"token_{name}": text for name, text in tokens.items()}}
    )
    field = SubElement(
        macro, "param", attributes | ({} if words.get("hidden") else {"label": "@LABEL@", "help": "@HELP@"})
    )
    if isinstance(kind, click.Choice):
        # A branch of a form may exist in order to leave the default.
        choices = [each for each in kind.choices if each != option.default or not words.get("not_default")]
        for choice in choices:
            selected = (
                {"selected": "true"}
                if choice == (choices[0] if words.get("not_default") else default)
                else {}
            )
            text = words.get("choices", {}).get(choice, choice.capitalize())
            SubElement(field, "option", {"value": choice, **selected}).text = text
    if attributes["type"] == "text":
        # Text is passed as typed, which is safe only because it never reaches a command line.
        SubElement(field, "sanitizer", sanitize="false")
    SubElement(field, "yield")
    return macro


def unplaced(command: Command) -> list[Option]:
    macros = {each.get("name"): each for each in parse(WRAPPERS / "tools/fields.xml").iter("xml")}

    def expanded(element: Element) -> set[str]:
        names = {each.attrib["macro"] for each in element.iter("expand")}
        return names.union(*(expanded(macros[name]) for name in names if name in macros))

    placed = expanded(parse(WRAPPERS / f"tools/{command.identifier}.xml").getroot())
    return [
        each
        for each in command.options.values()
        if each.name not in SET_BY_GALAXY and macro_name(each) not in placed
    ]


def with_state(workflow: str, more: dict[str, list[Option]]) -> str:
    """Galaxy's editor reports a problem with any field that a step neither connects nor lists."""

    def step(match: re.Match[str]) -> str:
        state = {
            option.flag[2:].replace("-", "_"): False if option.kind is click.BOOL else form_default(option)
            for option in more.get(match[2], [])
        }
        return match[1] + (f"      more: {json.dumps(state)}\n" if state else "")

    return re.sub(
        r"(tool_id: netmarker_(\w+)\n(?:    .*\n)*?    state:\n)(?:      more: .*\n)?", step, workflow
    )


def files() -> dict[str, str]:
    options = {name: option for command in EXECUTABLES for name, option in command.options.items()}
    options |= {name: OPTIONS[name] for name in options if name in OPTIONS}
    root, more = Element("macros"), {command.identifier: unplaced(command) for command in EXECUTABLES}
    root.extend(field_macro(option) for name, option in sorted(options.items()) if name not in SET_BY_GALAXY)
    for name, rest in more.items():
        macro = SubElement(root, "xml", name=f"more_{name}")
        if rest:
            section = SubElement(macro, "section", name="more", title="More options")
            section.extend(Element("expand", macro=macro_name(option)) for option in rest)
    indent(root, "    ")
    workflows = {
        path: with_state(path.read_text("utf-8"), more) for path in WRAPPERS.glob("workflows/*.gxwf.yml")
    }
    return {
        "galaxy_wrappers/tools/options.xml": f"<!-- {NOTICE} -->\n{tostring(root, 'unicode')}\n",
        **{str(path.relative_to(ROOT)): text for path, text in sorted(workflows.items())},
    }
