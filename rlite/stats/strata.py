"""Analysis of variance with several error terms (Nelder, 1965).

The error terms, such as subjects and then subjects by treatment, split the space of the rows into
orthogonal strata. The treatments are fitted within each, and tested against what is left there.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlite.numerics import compact_qr
from rlite.numerics.arrays import Floats, Indices
from rlite.numerics.design import Design
from rlite.stats.linear_model import LinearFit

# The stratum that is left when every error term has had its share.
WITHIN = -1
# A column with less than this share of its length in a stratum has only rounding error there.
_NEGLIGIBLE = 1e-9


class Stratum(NamedTuple):
    error_term: int
    columns: Indices
    fit: LinearFit


def fit_strata(
    treatments: Floats, response: Floats, errors: Floats, error_terms: Sequence[int]
) -> list[Stratum]:
    """A fit for each stratum that has any rows. `error_terms` numbers the columns of `errors`."""
    qr = compact_qr.decompose(errors, compact_qr.TOLERANCE)
    rotated = compact_qr.apply_q(qr, np.column_stack([treatments, response]), transpose=True)
    term_of_row = np.full(len(response), WITHIN)
    term_of_row[: qr.rank] = np.asarray(error_terms)[qr.pivot[: qr.rank]]
    lengths = np.linalg.norm(treatments, axis=0)
    strata = []
    for term in dict.fromkeys(term_of_row.tolist()):
        rows = rotated[term_of_row == term]
        columns = np.flatnonzero(np.linalg.norm(rows[:, :-1], axis=0) > _NEGLIGIBLE * lengths)
        design = Design.from_matrix(rows[:, columns])
        fit = LinearFit(design, rows[:, -1], None, None, compact_qr.TOLERANCE)
        strata.append(Stratum(term, columns, fit))
    return strata
