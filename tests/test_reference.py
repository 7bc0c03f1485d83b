import re
import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_command_reference_is_current():
    generated = runpy.run_path(str(ROOT / "docs/write_commands.py"))["reference"]()
    assert (ROOT / "docs/commands.md").read_text() == generated + "\n", "run make docs"


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
