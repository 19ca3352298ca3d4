"""Tables as people save them, and the cases in them."""

from afterwit.datasets.cases import Cases, input_text, read_cases
from afterwit.datasets.columns import Columns, find_columns
from afterwit.datasets.reading import read_table
from afterwit.datasets.table import Table
from afterwit.datasets.writing import check_writable, write_table

__all__ = [
    "Cases",
    "Columns",
    "Table",
    "check_writable",
    "find_columns",
    "input_text",
    "read_cases",
    "read_table",
    "write_table",
]
