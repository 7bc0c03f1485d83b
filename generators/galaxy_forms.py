"""A wrapper as Galaxy sees it, with its macros expanded, and the state of its form in a workflow."""

import copy
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Element, parse

from generators import ROOT

TOOLS = ROOT / "galaxy_wrappers/tools"


def _expanded(
    element: Element,
    macros: Mapping[str, Element],
    tokens: Mapping[str, str],
    yielded: Iterable[Element] = (),
) -> list[Element]:
    attributes = {
        key: re.sub(r"@(\w+)@", lambda match: tokens.get(match[1].lower(), match[0]), value)
        for key, value in element.items()
    }
    children = [made for child in element for made in _expanded(child, macros, tokens, yielded)]
    if element.tag == "yield":
        return copy.deepcopy(list(yielded))
    if element.tag == "expand":
        macro = macros[attributes["macro"]]
        given = {key.removeprefix("token_"): value for key, value in macro.items()} | attributes
        return [made for child in macro for made in _expanded(child, macros, given, children)]
    made = Element(element.tag, attributes)
    made.extend(children)
    return [made]


def tokens() -> dict[str, str]:
    return {
        each.attrib["name"].strip("@"): each.text or "" for each in parse(TOOLS / "macros.xml").iter("token")
    }


def wrapper(name: str) -> Element:
    tool = parse(TOOLS / f"{name.replace('-', '_')}.xml").getroot()
    files = [tool, *(parse(TOOLS / str(each.text)).getroot() for each in tool.iter("import"))]
    macros = {macro.attrib["name"]: macro for file in files for macro in file.iter("xml")}
    tool[:] = [child for child in tool if child.tag != "macros"]
    return _expanded(tool, macros, {})[0]


def field_name(field: Element) -> str:
    return field.get("name") or field.attrib["argument"][2:].replace("-", "_")


def shown_default(field: Element) -> str | None:
    if field.get("type") == "select":
        choices = list(field.iter("option"))
        first = None if field.get("optional") == "true" else choices[0].get("value")
        return next((each.get("value") for each in choices if each.get("selected")), first)
    return field.get("checked", "false") if field.get("type") == "boolean" else field.get("value") or None


def form_state(
    form: Element, values: Mapping[str, Any], connect: Callable[[str, str], bool], path: str = ""
) -> dict[str, Any]:
    """Every field, since the editor reports a problem with any that is left out.

    ``values`` are by field name, and a repeat's is its count. ``connect`` is given each field's name and
    path, and says whether another step fills it. In a repeat, names end in their number, from 1.
    """
    state: dict[str, Any] = {}
    for part in form:
        name = field_name(part) if part.tag in ("param", "section", "conditional", "repeat") else ""
        if part.tag == "section":
            state[name] = form_state(part, values, connect, f"{path}{name}|")
        elif part.tag == "repeat":
            blocks = range(values[name])
            state[name] = [
                {"__index__": n, **form_state(part, values, connect, f"{name}_{n}|")} for n in blocks
            ]
        elif part.tag == "conditional":
            choice, branches = form_state(part, values, connect), part.findall("when")
            case = [each.get("value") for each in branches].index(*choice.values())
            inner = form_state(branches[case], values, connect, f"{path}{name}|")
            state[name] = choice | {"__current_case__": case} | inner
        elif part.tag == "param":
            block = re.match(r"\w+_(\d)\|", path)
            key = f"{name}_{int(block[1]) + 1}" if block else name
            default = shown_default(part) == "true" if part.get("type") == "boolean" else shown_default(part)
            is_connected = key not in values and connect(key, path + name)
            state[name] = {"__class__": "ConnectedValue"} if is_connected else values.get(key, default)
    return state
