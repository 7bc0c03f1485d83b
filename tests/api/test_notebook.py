"""The notebook of the manual runs, on a real kernel."""

import nbformat
from nbclient import NotebookClient

SLOW_WORK = """
import time
from netmarker.progress import show_progress

with show_progress("<Permutations>", 4) as advance:
    for _ in range(2):
        time.sleep(0.6)
        advance(1)
"""


def test_the_notebook_gives_a_plot_a_report_and_progress(test_data, tmp_path):
    (tmp_path / "test-data").symlink_to(test_data)
    (tmp_path / "docs").mkdir()
    notebook = nbformat.read(test_data.parent / "docs/quickstart.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(SLOW_WORK))
    client, messages = NotebookClient(notebook, resources={"metadata": {"path": tmp_path / "docs"}}), []
    process = client.process_message
    client.process_message = lambda message, *rest: messages.append(message) or process(message, *rest)
    client.execute()
    shown = [message["content"]["data"] for message in messages if "data" in message["content"]]
    pages = [each["text/html"] for each in shown if "text/html" in each]
    assert any("image/png" in each for each in shown)
    assert any("The networks differ between the groups" in page for page in pages)
    assert pages[-2].startswith('<progress value="2" max="4"></progress> &lt;Permutations&gt;: 2 of 4')
    assert pages[-1] == ""
    assert "in cross-validation" in (tmp_path / "docs/out/report.html").read_text()
