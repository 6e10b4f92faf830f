"""English title case."""

from __future__ import annotations

import re

from rlite.interpreter.builtins import builtin
from rlite.library.base.text.text_arguments import map_text
from rlite.values import Character

_MINOR = re.compile(
    "a|an|and|are|as|at|be|but|by|en|for|from|if|in|into|is|nor|not|of|on|or|per|so|than|that|the"
    r"|to|v\.?|via|vs\.?|with"
)
_AS_WRITTEN = re.compile(
    "above|after|all|along|also|among|any|both|can|et|few|it|less|log|many|may|more|over|some|their"
    "|then|this|under|until|using|von|when|where|which|will|without|yet|you|your|'.*'|."
)
_WORD = re.compile(r'[^\s/()"-]+')


def _title_word(match: re.Match[str]) -> str:
    word, start = match[0], match.start()
    opens = start == 0 or match.string.endswith((": ", '"'), 0, start)
    if not opens and _MINOR.fullmatch(word.lower()):
        return word.lower()
    first = int(word[0] in "'`")
    if _AS_WRITTEN.fullmatch(word) or any(map(str.isupper, word[first + 1 :])):
        return word
    return word[:first] + word[first:].capitalize()


@builtin("toTitleCase")
def to_title_case(text: Character) -> Character:
    """Text with a capital at the start of each main word.

    > tools::toTitleCase("miles per gallon in the city")
    """
    return map_text(Character, lambda title: _WORD.sub(_title_word, title), text)
