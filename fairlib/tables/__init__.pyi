from .datasets import Dataset, load_dataset
from .reader import read_table
from .results import require_own_folder, results_folder, write_csv
from .roles import assign_roles
from .spelling import find_columns
from .splitting import split_rows

__all__ = [
    "Dataset",
    "assign_roles",
    "find_columns",
    "load_dataset",
    "read_table",
    "require_own_folder",
    "results_folder",
    "split_rows",
    "write_csv",
]
