"""The files in templates/, filled in. A value stands between <<: and :>>, since braces are common there."""

from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from generators import NOTICE, REPOSITORY
from netmarker import __version__

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    variable_start_string="<<:",
    variable_end_string=":>>",
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=StrictUndefined,
)


class _WithoutAliases(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def render(template: str, **values: Any) -> str:
    shared = {"notice": NOTICE, "version": __version__, "repository": REPOSITORY}
    return _TEMPLATES.get_template(f"{template}.jinja").render(shared | values)


def as_yaml(content: Any) -> str:
    text = yaml.dump(content, Dumper=_WithoutAliases, sort_keys=False, width=110, allow_unicode=True)
    return f"# {NOTICE}\n{text}"
