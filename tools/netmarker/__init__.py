"""Biomarkers from how molecular networks are rewired between two groups of samples.

`read` a study, give it to `run_indeed` or `run_jdinac`, and `plot`, `save` or `report` the result.
Each executable is a function too, such as ``de_test``. Libraries are imported when they are first needed.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"
_MODULES = {
    "InputError": "errors",
    "Analysis": "api.analysis",
    **dict.fromkeys(["read", "load"], "api.functions"),
    **dict.fromkeys(["IndeedClassifier", "JdinacClassifier", "PairDensities"], "api.estimators"),
}


def _commands() -> dict[str, Any]:
    commands = import_module("netmarker.commands").COMMANDS.values()
    return {f"run_{each.name}" if each.layer == "chains" else each.identifier: each for each in commands}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        globals()[name] = getattr(import_module(f"netmarker.{_MODULES[name]}"), name)
    elif name == "__all__":
        return __dir__()
    elif not name.startswith("_") and name in _commands():
        globals()[name] = import_module("netmarker.api.functions").function_of(name, _commands()[name])
    else:
        raise AttributeError(f"module 'netmarker' has no attribute '{name}'")
    return globals()[name]


def __dir__() -> list[str]:
    return sorted([*_MODULES, *_commands()])
