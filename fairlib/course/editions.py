"""The same notebook, as it is committed, as a student gets it, and as captions for its figures."""

import re
from copy import deepcopy
from typing import Any

from nbformat.v4 import new_output

WIDGET = "application/vnd.jupyter.widget-view+json"
WIDGET_NOTE = "*A live widget appears here when you run this notebook in JupyterLab.*"


def for_reading(executed: Any) -> Any:
    """Keep a notebook's outputs, but drop widget state, timings, and anything about the machine."""
    notebook = _bare(executed)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [_readable(output) for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def for_students(source: Any) -> Any:
    """Drop a notebook's solutions and outputs."""
    notebook = _bare(source)
    notebook.cells = [cell for cell in notebook.cells if "solution" not in cell.metadata.get("tags", [])]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None
    return notebook


def captions(executed: Any) -> dict[str, str]:
    """Write a caption for each figure of a notebook: what it shows, its chapter, and the parameters."""
    outputs = [output for cell in executed.cells for output in cell.get("outputs", [])]
    parameters = re.findall("Parameters: .*", "".join(output.get("text", "") for output in outputs))
    chapter = executed.cells[0].source.splitlines()[0].lstrip("# ")
    source = "\n".join([f"From the course Metric-Free Fairness, “{chapter}”.", *parameters])
    return {
        output.metadata.figure: f"{output.data['text/plain'].rstrip('.')}.\n\n{source}\n"
        for output in outputs
        if "figure" in output.get("metadata", {})
    }


def _bare(original: Any) -> Any:
    notebook = deepcopy(original)
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    for cell in notebook.cells:
        cell.metadata = {key: cell.metadata[key] for key in ("tags", "jupyter") if cell.metadata.get(key)}
    return notebook


def _readable(output: Any) -> Any:
    if WIDGET in output.get("data", {}):
        return new_output(
            "display_data", {"text/markdown": WIDGET_NOTE, "text/plain": WIDGET_NOTE.strip("*")}
        )
    return output
