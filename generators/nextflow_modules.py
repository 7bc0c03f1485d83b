"""A Nextflow module for each command: its files are the inputs, and its other options one line of JSON."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from generators import BIOCONTAINERS, FULL_IMAGE, REPOSITORY
from generators.rendering import as_yaml, render
from netmarker import __version__
from netmarker.commands import COMMANDS, Output
from netmarker.option import Option

_QUICK = (
    "omics-prep study-qc de-test activity-score cohort-meta diffnet-report diffnet-simulate contrasts cohorts"
)
_CHANNELS = {
    "classifier-comparison.tsv": "comparison",
    "pair-network.graphml": "network",
    "cox-model.npz": "model",
    "cox.tsv": "coefficients",
    "survival-comparison.tsv": "comparison",
    "report.html": "html",
    "report.pdf": "pdf",
    "results.xlsx": "workbook",
}
# The files of these inputs are staged into one folder, which the executable is given.
_FOLDERS = ("merge", "results", "more_results")


@dataclass(frozen=True)
class Module:
    """``folder`` gives it its name. It leaves out the command's inputs that ``without`` names."""

    folder: str
    command: str
    without: tuple[str, ...] = ()

    @property
    def process(self) -> str:
        return self.folder.replace("/", "_").upper()

    @property
    def is_for_nf_core(self) -> bool:
        return "/" in self.folder

    @property
    def program(self) -> str:
        return self.command if COMMANDS[self.command].executable else f"netmarker {self.command}"

    @property
    def label(self) -> str:
        return "process_single" if self.command in _QUICK.split() else "process_medium"

    @property
    def takes_options(self) -> bool:
        return self.command not in ("contrasts", "cohorts")

    @property
    def inputs(self) -> dict[str, Option]:
        found = {}
        # A sheet of contrasts would give a folder for each, where a task has one.
        unused = ("out", *self.without, *["contrasts"] * self.takes_options)
        for name, option in COMMANDS[self.command].options.items():
            if (option.is_path or name == "shard") and name not in unused:
                found[name] = option
            if (self.command, name) == ("diffnet-report", "results"):
                about = "The files of a second analysis, whose names would clash with the first one's."
                found["more_results"] = replace(option, required=False, help=about)
        return found

    def is_folder(self, name: str) -> bool:
        return name in _FOLDERS and self.command != "cohort-meta"

    @property
    def declarations(self) -> str:
        def declared(name: str, option: Option) -> str:
            apart = "??/" if option.multiple and not self.is_folder(name) else ""
            return f"path({name}, stageAs: 'input/{name}/{apart}*')" if option.is_path else f"val({name})"

        items = [*map(declared, self.inputs, self.inputs.values()), *["val(options)"] * self.takes_options]
        # nf-core's tools read a tuple only if it is on one line.
        return "".join(f", {item}" for item in items)

    @property
    def sizing(self) -> str:
        names = [name for name in ("shard", "merge", "test_matrix") if name in self.inputs]
        return ", ".join(f"{name}: {name}" for name in ["meta", *["options"] * self.takes_options, *names])

    @property
    def arguments(self) -> dict[str, str]:
        """Each input's part of the command line, in Groovy."""

        def argument(name: str, option: Option) -> str:
            if self.is_folder(name):
                return f"{name} ? '{option.flag} input/{name}' : ''"
            if option.multiple:
                return f"[{name}].flatten().collect {{ path -> \"{option.flag} ${{path}}\" }}.join(' ')"
            given = f'"{option.flag} ${{{name}}}"'
            return given if option.required else f"{name} ? {given} : ''"

        return {name: argument(name, option) for name, option in self.inputs.items()}

    @property
    def outputs(self) -> dict[str, Output]:
        """By channel, which has its file's stem for a name unless that would clash."""
        sharded, found = "shard" if "shard" in self.inputs else "", {}
        for output in COMMANDS[self.command].outputs:
            if not set(re.split("[ |]", output.needs)) & set(self.without):
                channel = _CHANNELS.get(output.name, Path(output.name).stem.replace("-", "_"))
                found[channel] = output._replace(unless=output.unless or sharded)
        if sharded:
            found["shard"] = Output("shard-*.npz", "One part of the work.", needs="shard")
        about = "The settings, the inputs' digests and the metrics."
        found["record"] = Output(f"{self.command}.json", about, unless=sharded)
        return found | {"results": Output("*", "Every file that the task wrote.")}


_TEST_COHORT = ("test_matrix", "test_samples")
# A tuple cannot grow without breaking the pipelines that use it, so later inputs have a second module.
_SHORTER = {
    "activity-score": ("rewiring", ("rewiring",)),
    "de-test": ("cohorts", _TEST_COHORT),
    "perm-diffnet": ("cohorts", (*_TEST_COHORT, "expect")),
    "glasso-fit": ("shards", ("shard", "merge")),
    "kde-pairs": ("shards", ("shard", "merge")),
}


def modules() -> list[Module]:
    """A command's last module takes all of its inputs."""
    found = []
    for name, command in COMMANDS.items():
        folder = command.identifier if command.executable else f"netmarker_{name}"
        if name in _SHORTER:
            found.append(Module(folder, name, _SHORTER[name][1]))
            folder += f"_{_SHORTER[name][0]}"
        found.append(Module(folder, name))
    return found


def _meta(module: Module) -> str:
    def entry(kind: str, description: str) -> dict[str, str]:
        return {"type": kind, "description": description}

    def given(name: str, option: Option) -> dict[str, str]:
        about = re.sub(r" (Default:|Repeatable).*", "", option.help)
        about = about.replace("A folder of", "The files of") if module.is_folder(name) else about
        return entry("file" if option.is_path else "string", about + ("" if option.required else " Or []."))

    study = {"meta": entry("map", "A map whose id names the study.")}
    options = {"options": entry("string", f"Any other options of {module.program}, as one line of JSON.")}
    inputs = [{name: given(name, option)} for name, option in module.inputs.items()]
    outputs = {
        channel: [[study, {"${prefix}/" + output.name: entry("file", output.about)}]]
        for channel, output in module.outputs.items()
    }
    versions = {"versions": [{"versions.yml": entry("file", "The version of netmarker.")}]}
    tool = {"description": "Biomarkers from differential molecular networks.", "licence": ["MIT"], "doi": ""}
    tool |= dict.fromkeys(["homepage", "documentation", "tool_dev_url"] if REPOSITORY else [], REPOSITORY)
    return as_yaml(
        {
            "name": module.process.lower(),
            "description": COMMANDS[module.command].help.partition("\n")[0],
            "keywords": ["differential network", "biomarker", "omics"],
            "tools": [{"netmarker": tool}],
            "input": [[study, *inputs, *[options] * module.takes_options]],
            "output": outputs | versions,
            "topics": versions,
        }
    )


def module_files(module: Module) -> dict[str, str]:
    environment = {
        "channels": ["conda-forge", "bioconda"],
        "dependencies": [f"bioconda::netmarker={__version__}"],
    }
    return {
        "main.nf": render("module.nf", module=module, image=FULL_IMAGE, biocontainers=BIOCONTAINERS),
        "meta.yml": _meta(module),
        "environment.yml": as_yaml(environment),
    }
