"""Scripts with the output that they must give.

NAME.out is what R 4.5 printed. NAME.expect holds conditions on the exit status and on the two
streams, for where R is wrong or silent: regular expressions that must or must not match.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from rlite.files.text import read_text

CASES = sorted((Path(__file__).parent / "conformance").rglob("*.rl"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_script(case, r, tmp_path):
    for data in case.parent.iterdir():
        if data.is_file() and data.suffix not in (".out", ".expect"):
            shutil.copy(data, tmp_path)
    transcript, conditions = case.with_suffix(".out"), case.with_suffix(".expect")
    assert transcript.exists() or conditions.exists()
    expected = json.loads(conditions.read_text("utf-8")) if conditions.exists() else {"exit": 0}

    status = 0 if r.session.run_script(read_text(case), case.name) else 1

    assert status == expected.get("exit", status), r.messages
    if transcript.exists():
        assert r.out.getvalue() == transcript.read_text("utf-8")
    for stream, text in (("stdout", r.out.getvalue()), ("stderr", r.messages)):
        for pattern in expected.get(f"{stream}_has", []):
            assert re.search(pattern, text, re.I | re.M), f"{pattern} is not in:\n{text}"
        for pattern in expected.get(f"{stream}_lacks", []):
            assert not re.search(pattern, text, re.I | re.M), f"{pattern} is in:\n{text}"
