"""Print a Galaxy form as the flat JSON object that an executable reads with --params.

Each field is named after its option, whatever section it stands in. A field whose name ends in
``_selector`` only steers the form.
"""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any


def link(dataset: dict[str, Any]) -> str | None:
    """A path that ends in the dataset's name in the history, so that messages use that name."""
    if dataset["source_path"] is None:
        return None
    # Galaxy 24.2 gives the name in a list, and later releases give it as text.
    given = "".join(dataset["element_identifier"])
    name = re.sub(r"[^\w .()+-]", "_", given)[:60].strip(". ") or "dataset"
    path = Path(tempfile.mkdtemp(prefix="input-", dir="."), name)
    path.symlink_to(dataset["source_path"])
    return str(path)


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
            options[name] = link(value) if isinstance(value, dict) else value
    return {name: value for name, value in options.items() if value is not None}


if __name__ == "__main__":
    json.dump(flatten(json.loads(Path(sys.argv[1]).read_bytes())), sys.stdout)
