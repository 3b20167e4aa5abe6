import os
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pytest
from hypothesis import settings
from instances import loans

matplotlib.use("Agg")
os.environ.pop("FAIRLIB_FIGURES", None)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
# Each core runs a worker. The variables reach the workers, and every kernel that they start.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a worker, and so its fixtures, unless they have a group of their own."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        if item.path.parent == Path(__file__).parent / "browser":
            item.add_marker(pytest.mark.slow)
    # The long groups go first, so that neither worker ends up waiting for the other.
    items.sort(key=lambda item: item.path.parent.name not in ("course", "browser", "project"))


@pytest.fixture
def X():
    return loans()[0]


@pytest.fixture
def y():
    return loans()[1]


@pytest.fixture(autouse=True)
def no_figure_left_open():
    """A figure that one test leaves open would be drawn into by the next on that worker."""
    yield
    plt.close("all")
