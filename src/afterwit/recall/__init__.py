"""Finding the lessons that bear on an input."""

from afterwit.recall.context import Allowance, Context, select
from afterwit.recall.index import Index

__all__ = ["Allowance", "Context", "Index", "select"]
