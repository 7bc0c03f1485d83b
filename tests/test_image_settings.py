"""The image's pins and default name agree with the package."""

import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from netmarker import __version__

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


@pytest.mark.parametrize(
    ("file", "declared"),
    [
        ("requirements.txt", PROJECT["project"]["dependencies"]),
        ("build-requirements.txt", PROJECT["build-system"]["requires"]),
    ],
)
def test_the_pins_cover_pyproject(file, declared):
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)$", (ROOT / "containers" / file).read_text(), re.MULTILINE))
    for requirement in map(Requirement, declared):
        pin = pins.get(canonicalize_name(requirement.name))
        assert pin and pin in requirement.specifier, f"{requirement} is not pinned. Run containers/pin."


def test_the_pipeline_and_every_module_name_this_versions_image():
    for path in [*ROOT.glob("nextflow/modules/*/main.nf"), ROOT / "nextflow/nextflow.config"]:
        assert re.findall(r"/netmarker:(.*?)'", path.read_text()) == [__version__], path
    assert f"version = '{__version__}'" in (ROOT / "nextflow/nextflow.config").read_text()


@pytest.mark.parametrize(("installed", "chosen"), [("docker podman", "docker"), ("podman", "podman")])
def test_images_are_built_where_the_readme_looks_for_them(tmp_path, installed, chosen):
    for program in ("sed", "dirname"):
        (tmp_path / program).symlink_to(shutil.which(program))
    for engine in installed.split():
        (tmp_path / engine).touch(mode=0o755)
    script = [shutil.which("bash"), "-c", "source containers/settings.sh && echo $engine"]
    assert (
        subprocess.check_output(script, cwd=ROOT, env={"PATH": tmp_path}, text=True)
        == f"{tmp_path / chosen}\n"
    )
