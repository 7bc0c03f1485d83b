"""Write a Galaxy form as params.json, for a command's --params: write_params.py FORM COMMAND [SETTINGS]

Each field is named after its option, whatever section it stands in. A field whose name ends in
``_selector`` only steers the form. SETTINGS is a file in which to keep the options for later tools.
"""

import json
import re
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from netmarker.commands import COMMANDS


def staged(option: str, dataset: dict[str, Any]) -> str | None:
    """A path that ends in the dataset's name in the history, so that messages use that name."""
    if dataset["source_path"] is None:
        return None
    name = re.sub(r"[^\w .()+-]", "_", dataset["element_identifier"])[:60].strip(". ") or "dataset"
    path = Path(tempfile.mkdtemp(prefix="input-", dir="."), name)
    if option == "results":
        zipfile.ZipFile(dataset["source_path"]).extractall(path)
    else:
        path.symlink_to(dataset["source_path"])
    # de-test leaves this table empty if there is no test cohort with outcomes.
    return None if option == "test_pvalues" and not path.stat().st_size else str(path)


def flatten(form: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for name, value in form.items():
        if isinstance(value, list):
            # Several datasets in one field, or a repeated block: either way each option gets a list.
            for item in value:
                for option, each in flatten({name: item}).items():
                    options.setdefault(option, []).append(each)
        elif isinstance(value, dict) and "source_path" not in value:
            options |= flatten(value)
        elif not name.endswith("_selector"):
            options[name] = staged(name, value) if isinstance(value, dict) else value
    return {name: value for name, value in options.items() if value not in (None, "")}


def with_settings(options: dict[str, Any], command: str) -> dict[str, Any]:
    """The form's options under those of plan-analysis, of which a step takes the ones that it knows."""
    settings = json.loads(Path(options.pop("settings")).read_bytes())
    if not isinstance(settings, dict) or settings.keys() != {"files", "options"}:
        sys.exit("Error: the dataset given as Settings is not from plan-analysis.")
    known = {option.flag[2:].replace("-", "_") for option in COMMANDS[command].options.values()}
    if absent := [name for name in settings["files"] if name in known and name not in options]:
        sys.exit(f"Error: plan-analysis was given --{absent[0].replace('_', '-')}. Give it to this tool too.")
    if COMMANDS[command].layer == "chains":
        # Nothing is passed over, so settings for the other method are refused.
        return options | settings["options"]
    # glasso-fit has taken any penalty that was given.
    known -= {"lambda"} if "fit" in options else set()
    return options | {name: value for name, value in settings["options"].items() if name in known}


def main(form: str, command: str, kept: str = "") -> None:
    options = flatten(json.loads(Path(form).read_bytes()))
    if kept:
        files = [
            name for name, option in COMMANDS[command].options.items() if option.is_path and name in options
        ]
        plain = {name: value for name, value in options.items() if name not in files}
        Path(kept).write_text(
            json.dumps({"files": files, "options": plain}, indent=1, ensure_ascii=False), "utf-8"
        )
    Path("params.json").write_text(
        json.dumps(with_settings(options, command) if "settings" in options else options)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
