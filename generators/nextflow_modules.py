"""A Nextflow module for each executable: its files are the inputs, and its other options one line of JSON."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from jinja2 import Environment, FileSystemLoader

from generators import NOTICE
from netmarker import __version__
from netmarker.commands import COMMANDS, Command, Output

# These stage their inputs in ways of their own.
WRITTEN_BY_HAND = {"omics-prep", "diffnet-report"}


@dataclass(frozen=True)
class Module:
    """An output's channel has its file's stem for a name, unless ``channels`` gives another."""

    command: str
    label: str = "process_medium"
    without: tuple[str, ...] = ()
    channels: dict[str, str] = field(default_factory=dict)


MODULES = {
    **{
        command.identifier: Module(name)
        for name, command in COMMANDS.items()
        if command.executable and name not in WRITTEN_BY_HAND
    },
    "activity_score": Module("activity-score", "process_single", ("rewiring",)),
    "activity_score_rewiring": Module("activity-score", "process_single"),
    "diffnet_simulate": Module("diffnet-simulate", "process_single"),
    "study_qc": Module("study-qc", "process_single"),
    "de_test": Module("de-test", "process_single", ("test_matrix", "test_samples")),
    "de_test_cohorts": Module("de-test", "process_single"),
    "perm_diffnet": Module("perm-diffnet", without=("test_matrix", "test_samples", "expect")),
    "perm_diffnet_cohorts": Module("perm-diffnet"),
    "cohort_meta": Module("cohort-meta", "process_single"),
    "l1_classify": Module(
        "l1-classify", channels={"classifier-comparison": "comparison", "pair-network": "network"}
    ),
    "survival_eval": Module(
        "survival-eval",
        channels={"cox-model": "model", "cox": "coefficients", "survival-comparison": "comparison"},
    ),
}


def channels(module: Module, command: Command) -> dict[str, Output]:
    sharded = "shard" if "shard" in command.options else ""
    found = {}
    for output in command.outputs:
        stem = Path(output.name).stem
        if not set(re.split("[ |]", output.needs)) & set(module.without):
            found[module.channels.get(stem, stem.replace("-", "_"))] = output._replace(
                unless=output.unless or sharded
            )
    if sharded:
        found["shard"] = Output("shard-*.npz", "One part of the work.", needs="shard")
    found["record"] = Output(
        f"{command.name}.json", "The settings, the inputs' digests and the metrics.", unless=sharded
    )
    return found | {"results": Output("*", "Every file that the task wrote.")}


def meta(name: str, module: Module, inputs: list[str]) -> str:
    command = COMMANDS[module.command]

    def entry(kind: str, description: str) -> dict[str, str]:
        return {"type": kind, "description": description}

    def given(option: str) -> dict[str, str]:
        about = re.sub(r" (Default:|Repeatable).*", "", command.options[option].help)
        return entry(
            "string" if option == "shard" else "file",
            about + ("" if command.options[option].required else " Or []."),
        )

    study = {"meta": entry("map", "A map whose id names the study.")}
    options = {"options": entry("string", f"Any other options of {command.name}, as one line of JSON.")}
    outputs = {
        channel: [[study, {"${prefix}/" + output.name: entry("file", output.about)}]]
        for channel, output in channels(module, command).items()
    }
    tool = {"description": "Biomarkers from differential molecular networks.", "licence": ["MIT"]}
    content = {
        "name": name,
        "description": command.help.partition("\n")[0],
        "keywords": ["differential network", "biomarker", "omics"],
        "tools": [{"netmarker": tool}],
        "input": [[study, *({each: given(each)} for each in inputs), options]],
        "output": outputs | {"versions": [{"versions.yml": entry("file", "The version of netmarker.")}]},
    }
    return f"# {NOTICE}\n{yaml.safe_dump(content, sort_keys=False, width=110, allow_unicode=True)}"


def files() -> dict[str, str]:
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(
        loader=loader,
        variable_start_string="<<:",
        variable_end_string=":>>",
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    made = {}
    for name, module in MODULES.items():
        command = COMMANDS[module.command]
        inputs = [
            option
            for option in command.options.values()
            if (option.is_path or option.name == "shard") and option.name not in ("out", *module.without)
        ]
        made[f"nextflow/modules/{name}/meta.yml"] = meta(name, module, [option.name for option in inputs])
        made[f"nextflow/modules/{name}/main.nf"] = environment.get_template("module.nf.jinja").render(
            notice=NOTICE,
            name=name,
            module=module,
            version=__version__,
            inputs=inputs,
            outputs=channels(module, command),
            sharded="shard" in command.options,
        )
    return made
