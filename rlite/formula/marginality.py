"""Which terms may leave or join a model, if no interaction is to be left without its parts."""

from __future__ import annotations

from rlite.errors import RError
from rlite.formula.terms import Terms


def droppable(model: Terms, lower: Terms | None = None) -> list[str]:
    """The terms outside `lower` that no other such term contains."""
    if lower is not None:
        _require_within(lower, model, "lower", "The lower scope must be part of the model.")
    free = _beyond(model, lower)
    return [label for term, label in free.items() if not any(term < other for other in free)]


def addable(model: Terms, upper: Terms) -> list[str]:
    """The terms of `upper` that the model lacks, and that contain no other such term."""
    hint = "The upper scope must contain the model. Start it with a dot, as in ~ . + x."
    _require_within(model, upper, "upper", hint)
    new = _beyond(upper, model)
    return [label for term, label in new.items() if not any(other < term for other in new)]


def _beyond(larger: Terms, smaller: Terms | None) -> dict[frozenset[str], str]:
    known = set(smaller.label_sets if smaller else ())
    pairs = zip(larger.label_sets, larger.labels, strict=True)
    return {term: label for term, label in pairs if term not in known}


def _require_within(smaller: Terms, larger: Terms, scope: str, hint: str) -> None:
    if stray := [f"‘{label}’" for label in _beyond(smaller, larger).values()]:
        listed = f"term{'s' * (len(stray) > 1)} {', '.join(stray)}"
        raise RError(f"{scope} scope has {listed} not included in model", hint)
