import os

import matplotlib
import pytest
from hypothesis import settings
from instances import loans

matplotlib.use("Agg")
os.environ.pop("FAIRLIB_FIGURES", None)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture
def X():
    return loans()[0]


@pytest.fixture
def y():
    return loans()[1]
