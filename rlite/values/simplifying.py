"""Turning a list of results into a vector or a matrix, as `sapply` does."""

from __future__ import annotations

from rlite.values.coercion import as_character
from rlite.values.combining import concatenate, unlist
from rlite.values.conversion import shaped
from rlite.values.factors import is_factor
from rlite.values.vectors import List, Value


def simplify(results: List, higher: bool = False) -> Value:
    """A vector if every result has length 1, a matrix if all have one length, or else the list.

    With `higher`, results that are arrays of one shape are stacked along a new last dimension.
    """
    items = results.items
    lengths = set(map(len, items))
    if len(lengths) != 1 or lengths == {0}:
        return results
    first = items[0]
    if first.inherits("POSIXlt"):  # Its items are the fields of times, and no row of results.
        return results
    if lengths == {1}:
        flat = unlist(results, recursive=False)
        return flat if len(flat) == len(items) else results
    elements = concatenate(list(map(as_character, items)) if all(map(is_factor, items)) else items)
    if len(elements) != len(first) * len(items):
        return results
    if higher and first.dim and all(item.dim == first.dim for item in items):
        return shaped(elements, (*first.dim, len(items)), (*first.dimnames, results.names))
    return shaped(elements, (len(first), len(items)), (first.names, results.names))
