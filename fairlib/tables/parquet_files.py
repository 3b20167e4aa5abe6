"""From a Parquet file to its columns. The parser is imported on first use."""

from pathlib import Path
from typing import Any

import pandas as pd

from .._utils.checks import listing, within_limit


def parquet_cells(path: Path) -> pd.DataFrame:
    import pyarrow.parquet

    try:
        metadata = pyarrow.parquet.read_metadata(path)
    except pyarrow.ArrowInvalid:
        raise ValueError(f"{path.name} is not a Parquet file, or is damaged.") from None
    within_limit("rows", metadata.num_rows)
    within_limit("columns", metadata.num_columns)
    within_limit("cells in a file", metadata.num_rows * metadata.num_columns)
    unpacked = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    within_limit("bytes in a file", unpacked)
    schema = metadata.schema.to_arrow_schema()
    if nested := [field.name for field in schema if field.type.num_fields]:
        raise ValueError(f"Column {listing(nested)} holds lists or records. Flatten it, or drop it.")
    within_limit("bytes in a file", _bytes_of_text(path, schema))
    table: pd.DataFrame = pyarrow.parquet.read_table(path).to_pandas(integer_object_nulls=True)
    table = table.reset_index([name for name in table.index.names if name and name not in table])
    return table.set_axis(range(1, len(table) + 1)).rename(columns=lambda name: " ".join(str(name).split()))


def _bytes_of_text(path: Path, schema: Any) -> int:
    """Measure what the columns of text unpack to. A text is stored once, however many rows hold it."""
    import pyarrow.compute
    import pyarrow.parquet

    names = [field.name for field in schema if "string" in str(field.type) or "binary" in str(field.type)]
    total = 0
    for column in pyarrow.parquet.read_table(path, columns=names, read_dictionary=names).columns:
        for chunk in column.dictionary_encode().chunks:
            lengths = pyarrow.compute.binary_length(chunk.dictionary).take(chunk.indices)
            total += pyarrow.compute.sum(lengths, min_count=0).as_py()
    return total
