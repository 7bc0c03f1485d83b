"""The public addresses stand in one file, and reach every file that needs one."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
ADDRESSES = """
repository = "https://example.org/lab/netmarker/"
registry = "images.example.org/lab"
biocontainer_docker = "bio.example.org/netmarker:1--0"
biocontainer_singularity = "https://bio.example.org/netmarker:1--0"
"""


def test_every_registrys_files_take_the_addresses(tmp_path):
    for name in ("generators", "galaxy_wrappers", "nextflow", "containers"):
        shutil.copytree(ROOT / name, tmp_path / name, symlinks=True)
    for name in ("pyproject.toml", "CITATION.cff", "tools/netmarker/__init__.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "addresses.toml").write_text(ADDRESSES)
    (tmp_path / "sdist.tar.gz").write_bytes(b"source")
    for module in (["generators"], ["generators.submissions", "out", "sdist.tar.gz"]):
        subprocess.run([sys.executable, "-m", *module], cwd=tmp_path, check=True, capture_output=True)

    image, home = "images.example.org/lab/netmarker:", "https://example.org/lab/netmarker"
    expected = {
        "nextflow/nextflow.config": f"'{image}",
        "nextflow/modules/de_test/main.nf": f"container '{image}",
        "nextflow/modules/de_test/meta.yml": f"homepage: {home}\n",
        "out/tools-iuc/tools/netmarker/macros.xml": f">{image}",
        "out/tools-iuc/tools/netmarker/.shed.yml": f"homepage_url: {home}\n",
        "out/iwc/workflows/netmarker/jdinac/jdinac.ga": f'"{home}"',
        "out/iwc/workflows/netmarker/jdinac/test-data/matrix.tsv": "F01",
        "out/nf-core-modules/modules/nf-core/netmarker/detest/main.nf": "'bio.example.org/netmarker:1--0'",
        "out/bioconda-recipes/recipes/netmarker/meta.yaml": hashlib.sha256(b"source").hexdigest(),
    }
    assert [name for name, text in expected.items() if text not in (tmp_path / name).read_text("utf-8")] == []
    script = "source containers/settings.sh && echo $image $(address repository)"
    settings = {"CONTAINER_ENGINE": "true", "PATH": os.environ["PATH"]}
    name, address = subprocess.check_output(
        ["bash", "-c", script], cwd=tmp_path, env=settings, text=True
    ).split()
    assert (name.startswith(image), address) == (True, home)
