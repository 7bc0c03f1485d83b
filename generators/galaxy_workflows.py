"""The ready workflows in the IWC's form, from their outline in galaxy_wrappers/workflows.yml."""

import hashlib
import json
import uuid
from collections import Counter
from dataclasses import dataclass
from typing import Any

import yaml

from generators import AUTHOR, NOTICE, REPOSITORY, ROOT
from generators.galaxy_forms import form_state, tokens, wrapper
from generators.rendering import as_yaml, render
from netmarker import __version__

OUTLINE = yaml.safe_load((ROOT / "galaxy_wrappers/workflows.yml").read_text("utf-8"))
_MORE = "For more settings, click the gear and expand the form."
_INPUT_TYPES = {"data": "data_input", "list": "data_collection_input"}
# The editor's boxes, in pixels: from one column to the next, a box's title, and each of its rows.
_COLUMN, _TITLE, _ROW = 300, 75, 30


@dataclass(frozen=True)
class _Source:
    step: int
    output: str

    @property
    def link(self) -> dict[str, Any]:
        return {"id": self.step, "output_name": self.output}


class _Workflow:
    """A field is connected if it has the name of a question, or of something that an earlier step gives."""

    def __init__(self, outline: dict[str, Any], questions: dict[str, dict[str, Any]]) -> None:
        self._outline, self._steps = outline, list[dict[str, Any]]()
        self._columns, self._heights = list[int](), Counter[int]()
        self._sources, self._finished = dict[str, _Source](), 0
        for name, question in questions.items():
            self._ask(name, question)
        for label, step in outline["steps"].items():
            self._run(label, step) if "tool" in step else self._include(label, step)

    def native(self) -> dict[str, Any]:
        creator = {"class": "Organization", "name": AUTHOR} | ({"url": REPOSITORY} if REPOSITORY else {})
        return {
            "a_galaxy_workflow": "true",
            "format-version": "0.1",
            "name": self._outline["name"],
            "annotation": self._outline["about"],
            "release": __version__,
            "license": "MIT",
            "creator": [creator],
            "tags": ["netmarker"],
            "steps": {str(step["id"]): step for step in self._steps},
        }

    def _add(
        self, label: str, about: str, links: dict[str, list[dict[str, Any]]], rows: int, **keys: Any
    ) -> int:
        column = max((self._columns[link["id"]] + 1 for each in links.values() for link in each), default=0)
        position = {"left": _COLUMN * column, "top": self._heights[column]}
        self._heights[column] += _TITLE + _ROW * rows
        self._columns.append(column)
        # Galaxy takes only the form of a random UUID, and the file must not change from run to run.
        digest = hashlib.sha256(f"{self._outline['name']} {label}".encode()).digest()
        identity = str(uuid.UUID(bytes=digest[:16], version=4))
        step = {
            "id": len(self._steps),
            "label": label,
            "annotation": about,
            "uuid": identity,
            "position": position,
        }
        self._steps.append(step | {"input_connections": links, "workflow_outputs": []} | keys)
        return len(self._steps) - 1

    def _ask(self, name: str, question: dict[str, Any]) -> None:
        kind, formats = question.get("type", "text"), question.get("format", "")
        state = {"optional": question.get("optional", False)}
        if kind in _INPUT_TYPES:
            state |= {"format": tokens().get(formats, formats).split(",")}
            state |= {"collection_type": "list"} if kind == "list" else {}
        else:
            state |= {"parameter_type": kind} | {
                key: question[key] for key in ("default", "restrictOnConnections") if key in question
            }
        keys = {"type": _INPUT_TYPES.get(kind, "parameter_input"), "tool_state": json.dumps(state)}
        rows = len(state.get("format", ())) // 3 + len(question["label"]) // 17
        number = self._add(question["label"], question["about"], {}, rows, **keys)
        self._sources[question.get("for", name)] = _Source(number, "output")

    def _run(self, label: str, step: dict[str, Any]) -> None:
        wanted = self._outline.get("outputs")
        shown = {name: each for name, each in step.get("shows", {}).items() if not wanted or each in wanted}
        if not shown and "gives" not in step:
            return
        links, aliases = {}, step.get("takes", {})

        def connect(name: str, path: str) -> bool:
            if source := self._sources.get(aliases.get(name, name)):
                links[path] = [source.link]
            return bool(source)

        tool, known = wrapper(step["tool"]), tokens()
        state = form_state(
            tool.findall("inputs")[0], {"finished": self._finished} | step.get("set", {}), connect
        )
        outputs = [each.attrib["name"] for each in tool.findall("outputs/*")]
        actions = [
            _action("Rename", name, newname=shown[name]) if name in shown else _action("Hide", name)
            for name in outputs
        ]
        number = self._add(
            label,
            step["about"],
            links,
            len(links) + len(outputs) + 6,
            type="tool",
            tool_id=tool.attrib["id"],
            tool_version=f"{known['TOOL_VERSION']}+galaxy{known['VERSION_SUFFIX']}",
            tool_state=json.dumps(state, ensure_ascii=False),
            post_job_actions={each["action_type"] + each["output_name"]: each for each in actions},
        )
        self._give(number, step, shown)

    def _include(self, label: str, step: dict[str, Any]) -> None:
        outline = OUTLINE["subworkflows"][step["subworkflow"]] | {"outputs": step["shows"]}
        taken = {name: self._sources[name] for name in outline["takes"] if name in self._sources}
        # A collection is mapped over, so the subworkflow sees one dataset at a time.
        questions = {name: OUTLINE["questions"][name] for name in taken}
        links = {
            questions[name]["label"]: [source.link | {"input_subworkflow_step_id": number}]
            for number, (name, source) in enumerate(taken.items())
        }
        inner = _Workflow(outline, questions).native()
        rows = len(links) + len(outline["outputs"])
        number = self._add(label, outline["about"], links, rows, type="subworkflow", subworkflow=inner)
        self._give(number, step, {name: name for name in step["shows"]})

    def _give(self, number: int, step: dict[str, Any], shown: dict[str, str]) -> None:
        self._steps[number]["workflow_outputs"] = [
            {"output_name": name, "label": each} for name, each in shown.items()
        ]
        for name, output in step.get("gives", {}).items():
            self._finished += name == "steps"
            self._sources[f"results_{self._finished}" if name == "steps" else name] = _Source(number, output)


def _action(kind: str, output: str, **arguments: str) -> dict[str, Any]:
    return {"action_type": f"{kind}DatasetAction", "output_name": output, "action_arguments": arguments}


def files() -> dict[str, str]:
    made = {}
    for name, outline in OUTLINE["workflows"].items():
        questions = {each: OUTLINE["questions"][each] for each in outline["asks"]}
        workflow = _Workflow(outline, questions).native()
        outputs = [each["label"] for step in workflow["steps"].values() for each in step["workflow_outputs"]]
        entry = {
            "name": "main",
            "subclass": "Galaxy",
            "publish": True,
            "primaryDescriptorPath": f"/{name}.ga",
        }
        entry |= {"testParameterFiles": [f"/{name}-tests.yml"], "authors": [{"name": AUTHOR}]}
        described = {label: OUTLINE["outputs"][label] for label in outputs}
        readme = render(
            "workflow-readme.md", workflow=outline, questions=questions.values(), outputs=described
        )
        own = {
            f"{name}.ga": json.dumps(
                workflow | {"annotation": f"{outline['about']} {_MORE}", "readme": readme},
                indent=1,
                ensure_ascii=False,
            )
            + "\n",
            "README.md": f"<!-- {NOTICE} -->\n{readme}",
            "CHANGELOG.md": render("workflow-changelog.md"),
            ".dockstore.yml": as_yaml({"version": 1.2, "workflows": [entry]}),
        }
        made |= {f"galaxy_wrappers/workflows/{name}/{file}": text for file, text in own.items()}
    return made
