"""Start a Galaxy on loopback with netmarker's tools, workflows and example files.

Run it with the planemo environment that ``install`` makes. With a command after ``--``, the server
lasts only for that command, which finds it through GALAXY_URL and GALAXY_API_KEY.
"""

import argparse
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from string import Template
from xml.etree import ElementTree

import requests
from bioblend.galaxy import GalaxyInstance

WRAPPERS = Path(__file__).resolve().parents[1]
EMAIL = "netmarker@example.org"
EXAMPLES = ("sets.gmt", "test-samples.csv", "test-matrix.tsv", "samples.csv", "matrix.tsv")
# The tool panel, in the order of use.
PANEL = {
    "A whole analysis": ("plan_analysis", "finish_analysis"),
    "Prepare data": ("omics_prep", "study_qc", "diffnet_simulate"),
    "INDEED": ("de_test", "glasso_fit", "perm_diffnet", "activity_score"),
    "Pathways and whole transcriptomes": ("rewire_scan", "set_diffnet"),
    "JDINAC": ("kde_pairs",),
    "Validation and report": ("l1_classify", "survival_eval", "cohort_meta", "diffnet_report"),
    "Large runs": ("plan_shards",),
}
# Jobs do not inherit these, and the container engine needs them.
ENGINE_VARIABLES = ("CONTAINERS_CONF", "CONTAINERS_STORAGE_CONF", "DOCKER_HOST", "XDG_RUNTIME_DIR")
PATIENCE_SECONDS = 600


def suite_image() -> str:
    macros = ElementTree.parse(WRAPPERS / "tools/macros.xml")
    version, image = (macros.findtext(path, "") for path in ("token[@name='@TOOL_VERSION@']", ".//container"))
    return os.environ.get("NETMARKER_IMAGE") or image.replace("@TOOL_VERSION@", version)


def container_engine() -> str:
    return os.environ.get("CONTAINER_ENGINE") or ("docker" if shutil.which("docker") else "podman")


def write_toolbox(package: Path, path: Path) -> None:
    toolbox = ElementTree.Element("toolbox")
    upload = ElementTree.SubElement(toolbox, "section", id="upload", name="Get data")
    ElementTree.SubElement(upload, "tool", file=str(package / "tools/bundled/data_source/upload.xml"))
    for title, names in PANEL.items():
        section = ElementTree.SubElement(toolbox, "section", id=title.lower().replace(" ", "_"), name=title)
        for name in names:
            ElementTree.SubElement(section, "tool", file=str(WRAPPERS / f"tools/{name}.xml"))
    ElementTree.ElementTree(toolbox).write(path)


def write_config(environment: Path, state: Path, keys: dict[str, str], slots: int) -> Path:
    package = next(environment.glob("lib/python*/site-packages/galaxy"))
    write_toolbox(package, state / "tool_conf.xml")
    (state / "tool_data_table_conf.xml").write_text("<tables/>")
    (state / "tool_sheds_conf.xml").write_text("<tool_sheds/>")
    datatypes = ElementTree.parse(package / "config/sample/datatypes_conf.xml.sample")
    # Display applications fetch lists from other hosts when they load.
    for datatype in datatypes.iter("datatype"):
        datatype[:] = [child for child in datatype if child.tag != "display"]
    datatypes.write(state / "datatypes_conf.xml")

    engine = container_engine()
    variables = [{"name": name, "value": os.environ[name]} for name in ENGINE_VARIABLES if name in os.environ]
    # Rootless podman would give the job's files to one of the user's subordinate ids.
    rootless = "podman" in engine and os.getuid() != 0
    config = Template((WRAPPERS / "server/galaxy.yml").read_text()).substitute(
        keys,
        state=state,
        email=EMAIL,
        slots=slots,
        image=suite_image(),
        engine=engine,
        engine_options="--userns=keep-id" if rootless else "",
        engine_variables=json.dumps(variables),
    )
    (state / "galaxy.yml").write_text(config)
    return state / "galaxy.yml"


def secret_keys(state: Path) -> dict[str, str]:
    """Made once for a state folder, since its database depends on them."""
    path = state / "keys.json"
    if not path.exists():
        names = ("id_secret", "bootstrap_key", "password")
        path.write_text(json.dumps({name: secrets.token_urlsafe(15) + "k" for name in names}))
    return json.loads(path.read_text())


@contextmanager
def running(command: list[str], environment: Path, config: Path) -> Iterator[subprocess.Popen[bytes]]:
    """One of Galaxy's programs, which ends together with its children."""
    variables = os.environ | {
        "VIRTUAL_ENV": str(environment),
        "PATH": f"{environment / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "GALAXY_CONFIG_FILE": str(config),
    }
    with config.with_name("galaxy.log").open("a") as log:
        process = subprocess.Popen(
            command, cwd=config.parent, env=variables, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(15)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_until(ready: Callable[[], bool], processes: list[subprocess.Popen[bytes]], log: Path) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline and all(process.poll() is None for process in processes):
        with suppress(requests.RequestException):
            if ready():
                return
        time.sleep(1)
    sys.exit(f"Galaxy did not start. Its log ends:\n{log.read_text()[-6000:]}")


def sign_in(url: str, keys: dict[str, str]) -> GalaxyInstance:
    users = GalaxyInstance(url, keys["bootstrap_key"]).users
    known = users.get_users(f_email=EMAIL)
    user = known[0] if known else users.create_local_user("netmarker", EMAIL, keys["password"])
    return GalaxyInstance(url, users.create_user_apikey(user["id"]))


def load_examples(galaxy: GalaxyInstance) -> str:
    """Import the workflows and upload the example files, unless they are there. Returns their history."""
    imported = {workflow["name"] for workflow in galaxy.workflows.get_workflows()}
    for path in sorted(WRAPPERS.glob("workflows/*/*.ga")):
        if (workflow := json.loads(path.read_bytes()))["name"] not in imported:
            galaxy.workflows.import_workflow_dict(workflow)
    if known := galaxy.histories.get_histories(name="Example study"):
        return known[0]["id"]
    history = galaxy.histories.create_history("Example study")["id"]
    elements = [
        {
            "src": "pasted",
            "name": name,
            "ext": "csv" if name.endswith(".csv") else "tabular",
            "paste_content": (WRAPPERS / "tools/test-data" / name).read_text(encoding="utf-8"),
        }
        for name in EXAMPLES
    ]
    targets = [{"destination": {"type": "hdas"}, "elements": elements}]
    galaxy.make_post_request(f"{galaxy.url}/tools/fetch", {"history_id": history, "targets": targets})
    return history


def serve(folder: Path, port: int, command: list[str]) -> int:
    url, environment = f"http://127.0.0.1:{port}", folder / "galaxy"
    with socket.socket() as probe:
        if probe.connect_ex(("127.0.0.1", port)) == 0:
            sys.exit(f"Port {port} is in use. Choose another, as in: make galaxy GALAXY_PORT={port + 1}")
    with ExitStack() as stack:
        state = (
            Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
            if command
            else folder / "state"
        )
        state.mkdir(mode=0o700, exist_ok=True)
        keys, log = secret_keys(state), state / "galaxy.log"
        config = write_config(environment, state, keys, slots=2 if command else os.cpu_count() or 1)
        worker = "celery --app galaxy.celery worker --pool threads --concurrency 3"
        worker += " --queues galaxy.internal,galaxy.external --without-gossip --without-mingle"
        programs = (["galaxy-web", "--bind", f"127.0.0.1:{port}"], worker.split())
        print("Starting Galaxy, which takes about a minute", flush=True)
        processes = [stack.enter_context(running(program, environment, config)) for program in programs]
        wait_until(lambda: requests.get(f"{url}/api/version", timeout=30).ok, processes, log)
        galaxy = sign_in(url, keys)
        history = load_examples(galaxy)
        wait_until(lambda: galaxy.histories.get_status(history)["state"] in ("ok", "error"), processes, log)
        if not command:
            print(f"Open {url} and log in as {EMAIL} with the password {keys['password']}")
            print(f"Your histories and the log are kept in {state}. Stop with Ctrl-C.", flush=True)
            processes[0].wait()
            sys.exit(f"Galaxy stopped. See {log}.")
        found = {"CONTAINER_ENGINE": container_engine(), "NETMARKER_IMAGE": suite_image()}
        status = subprocess.call(
            command, env=os.environ | found | {"GALAXY_URL": url, "GALAXY_API_KEY": galaxy.key}
        )
        if status:
            print(f"Galaxy's log is in {shutil.copy(log, folder / 'failed.log')}", file=sys.stderr)
        return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where Galaxy is installed")
    parser.add_argument("port", type=int)
    parser.add_argument("command", nargs="*")
    arguments = parser.parse_args()
    # uv installs no bytecode, so without this every process would compile Galaxy anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return serve(arguments.folder.resolve(), arguments.port, arguments.command)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
