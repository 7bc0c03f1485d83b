"""An nf-test file for each module. Other modules make its inputs, starting from a simulated study."""

import json
from typing import Any, NamedTuple

from generators.nextflow_modules import Module, module_files
from generators.rendering import render


class Example(NamedTuple):
    """``files`` names the example and the channel that make each input. ``command`` is by default its key."""

    files: dict[str, str]
    options: dict[str, Any]
    command: str = ""


_STUDY = {"matrix": "diffnet-simulate.matrix", "samples": "diffnet-simulate.samples"}
_GROUPS = {"case": "case"}
_PERMUTED = _GROUPS | {"permutations": 20}
_EXAMPLES = {
    "diffnet-simulate": Example({}, {"n_features": 8, "n_per_group": 30}),
    "omics-prep": Example(_STUDY, {"top_variable": 5}),
    **dict.fromkeys(["study-qc", "de-test", "glasso-fit", "l1-classify"], Example(_STUDY, _GROUPS)),
    **dict.fromkeys(["rewire-scan", "set-diffnet"], Example(_STUDY, _PERMUTED)),
    "perm-diffnet": Example(_STUDY | {"fit": "glasso-fit.record"}, _PERMUTED),
    "activity-score": Example(
        {"edges": "perm-diffnet.edges", "diffnet": "perm-diffnet.record", "pvalues": "de-test.de"}, {}
    ),
    "kde-pairs": Example(_STUDY, _GROUPS | {"splits": 2}),
    "survival-eval": Example(_STUDY, {"time": "time", "event": "event"}),
    "second": Example({name: f"diffnet-simulate.test_{name}" for name in _STUDY}, _GROUPS, "de-test"),
    "cohort-meta": Example({"results": "de-test.record second.record"}, {}),
    "diffnet-report": Example({"results": "de-test.results"}, {}),
    "indeed": Example(_STUDY, _PERMUTED | {"no_report": True}),
    "jdinac": Example(_STUDY, _GROUPS | {"splits": 2, "no_report": True}),
}
_SHEETS = {
    "contrasts": ["id,variable,reference,target", "first,group,control,case"],
    "cohorts": ["id,matrix", "first,matrix.tsv"],
}


class _Run(NamedTuple):
    module: Module
    alias: str
    input: str


def _input(name: str, module: Module, earlier: dict[str, _Run], whole: dict[str, Module]) -> str:
    """The Groovy that makes an example's input. The runs that it needs are added to ``earlier``."""
    if name in _SHEETS:
        lines = ", ".join(map(repr, _SHEETS[name]))
        sheet = f"channel.of({lines}).collectFile(name: '{name}.csv', newLine: true, sort: false)"
        return sheet + ".map { sheet -> [[id: 'test'], sheet] }"
    example, channels, items = _EXAMPLES[name], [], []
    for each in module.inputs:
        places = []
        for source, _, channel in (made.partition(".") for made in example.files.get(each, "").split()):
            if source not in earlier:
                maker = whole[_EXAMPLES[source].command or source]
                alias = source.upper() if _EXAMPLES[source].command else ""
                earlier[source] = _Run(maker, alias, _input(source, maker, earlier, whole))
            channels.append(f"{earlier[source].alias or earlier[source].module.process}.out.{channel}")
            places.append(f"row[{len(channels)}]")
        # Several records stand for the folders that they are in.
        items.append(
            places[0] if len(places) == 1 else f"[{', '.join(f'{place}.parent' for place in places)}]"
        )
    rest = ", ".join([*items, repr(json.dumps(example.options))])
    if not channels:
        return f"channel.of([[id: 'test'], {rest}])"
    return (
        channels[0]
        + "".join(f".join({each})" for each in channels[1:])
        + f".map {{ row -> [row[0], {rest}] }}"
    )


def tested_files(modules: list[Module], owner: str) -> dict[str, str]:
    """Each module's files and its test, by their paths in a folder of modules."""
    whole, made = {module.command: module for module in modules}, {}
    for module in modules:
        earlier: dict[str, _Run] = {}
        given = _input(module.command, module, earlier, whole)
        folders = [module.folder, *(each.module.folder for each in earlier.values())]
        tags = dict.fromkeys(["modules", f"modules_{owner}", "netmarker", *folders])
        test = render("module.nf.test", module=module, tags=tags, setup=earlier.values(), input=given)
        files = module_files(module) | {"tests/main.nf.test": test}
        made |= {f"{module.folder}/{name}": text for name, text in files.items()}
    return made
