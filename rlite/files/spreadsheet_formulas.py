"""Keeping text from running as a formula when a spreadsheet opens a CSV file.

An apostrophe in front marks a cell as text. Text that already starts with apostrophes before a
formula gains one more, so that reading, which takes one off, always gives the text back.
"""

from __future__ import annotations

import re

# A signed number, or signs alone such as "-" and "+/-", compute nothing.
_FORMULA = re.compile(
    r"'*\s*(?:[=@].|[-+](?![\d.,]+(?:[eE][-+]?\d+)?%?\Z|Inf\Z|\W*\Z))", flags=re.DOTALL
)


def with_text_marks(texts: list[str]) -> list[str]:
    return ["'" + text if _FORMULA.match(text) else text for text in texts]


def without_text_marks(texts: list[str]) -> list[str]:
    if "'" not in "".join(texts):
        return texts
    return [text[1:] if text[:1] == "'" and _FORMULA.match(text) else text for text in texts]
