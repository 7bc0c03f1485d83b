"""Files that are made from the list of commands and their options. `make generate` writes them."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
NOTICE = "Written by `make generate`. Do not edit."
