"""A session on the Galaxy that galaxy_wrappers/server/serve.py has started."""

import io
import os
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import pytest
from bioblend.galaxy import GalaxyInstance

WRAPPERS = Path(__file__).parents[2] / "galaxy_wrappers"
PATIENCE_SECONDS = 600


class History:
    """A new history, in which tools run on the example study."""

    def __init__(self, galaxy):
        self.galaxy, self.id = galaxy, galaxy.histories.create_history()["id"]
        (examples,) = galaxy.histories.get_histories(name="Example study")
        contents = galaxy.histories.show_history(examples["id"], contents=True)
        self.examples = {each["name"]: {"src": "hda", "id": each["id"]} for each in contents}

    def run(self, tool, inputs):
        """Start a tool, and give its outputs by name, in the form that another tool takes."""
        started = self.galaxy.tools.run_tool(self.id, f"netmarker_{tool}", inputs)
        assert not started.get("errors")
        collections = started["output_collections"] + started["implicit_collections"]
        outputs = [("hda", each) for each in started["outputs"]] + [("hdca", each) for each in collections]
        return {each["output_name"]: {"src": source, "id": each["id"]} for source, each in outputs}

    def finished(self, output):
        return self.galaxy.datasets.wait_for_dataset(output["id"], PATIENCE_SECONDS, interval=1, check=False)

    def text(self, output):
        dataset = self.finished(output)
        assert dataset["state"] == "ok", dataset["misc_info"]
        return self.galaxy.datasets.download_dataset(output["id"]).decode()

    def filled(self, collection):
        for _ in range(PATIENCE_SECONDS):
            state = self.galaxy.dataset_collections.show_dataset_collection(collection["id"])[
                "populated_state"
            ]
            if state != "new":
                break
            time.sleep(1)
        assert state == "ok"
        return collection


@pytest.fixture
def galaxy():
    return GalaxyInstance(os.environ["GALAXY_URL"], os.environ["GALAXY_API_KEY"])


@pytest.fixture
def history(galaxy):
    return History(galaxy)


@pytest.fixture
def planemo(tmp_path):
    def run(*arguments):
        command = [Path(sys.executable).with_name("planemo"), "--directory", tmp_path, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == 0, done.stdout + done.stderr

    return run


@pytest.fixture
def command_line():
    """Run commands in the suite image, and give the tables in /tmp/out by their paths, less the suffix."""

    def run(script):
        engine, image = os.environ["CONTAINER_ENGINE"], os.environ["NETMARKER_IMAGE"]
        container = [engine, "run", "--rm", "--pull=never", "--network=none"]
        container += ["--volume", f"{WRAPPERS}/tools/test-data:/data:ro", "--workdir", "/data", image]
        command = [*container, "sh", "-ec", f"{script}\ntar --create --directory /tmp/out ."]
        with tarfile.open(
            fileobj=io.BytesIO(subprocess.check_output(command, timeout=PATIENCE_SECONDS))
        ) as files:
            tables = [name for name in files.getnames() if name.endswith(".tsv")]
            return {name[2:-4]: files.extractfile(name).read().decode() for name in tables}

    return run
