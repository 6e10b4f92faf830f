"""What a document says about itself: its title block in YAML, and the options of its chunks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from rlite.documents.source import Chunk, Document, Prose, located
from rlite.errors import Position, RError, Source
from rlite.syntax.parser import parse
from rlite.values import MISSING, Call, List, Value
from rlite.values.conversion import to_r

Fields: TypeAlias = Mapping[str, object]

_LABEL = re.compile(r"[\s,]*(?:[^,=]*(?:,|$)|[^\s,=]+\s+(?=[\w.]+\s*=))?")
_LABEL_OPTION = re.compile(r"""(?:^|[\s,])label *[=:] *["']?([^,"'\n]+)""")
_OPTIONS_IN_R = re.compile(r"\s*[\w.]+\s*=")
_CHUNK_FIELDS = ("fig_width", "fig_height", "code_fold")
_CODE_FOLDING = {"hide": True, "show": "show", "none": False}
# Without these a document would say less than its author meant it to.
_LACKING = ("bibliography", "includes", "runtime", "server", "jupyter")


class Option(NamedTuple):
    """A chunk option. Its value is code, which may be a constant."""

    line: int
    name: str
    code: Value


class TitleBlock(NamedTuple):
    """The fields of the title block, with those for HTML output among them."""

    source: Source
    yaml: Prose
    fields: Fields

    def line_of(self, name: str) -> int:
        pattern = re.escape(name).replace("_", "[_-]")
        match = re.search(rf"^ *{pattern} *:", self.yaml.text, re.M)
        return self.yaml.line + (self.yaml.text.count("\n", 0, match.start()) if match else 0)

    def texts(self, name: str) -> list[str]:
        """A field as text: one entry, or one for each of a list of authors."""
        field = self.fields.get(name)
        entries = field if isinstance(field, list) else [field]
        names = (entry.get("name") if isinstance(entry, dict) else entry for entry in entries)
        return [str(text).strip() for text in names if text is not None]

    def params(self) -> list[Option]:
        given = _section(self.fields, "params")
        return [
            Option(self.line_of(name), name, _as_code(_section(given, name).get("value", value)))
            for name, value in given.items()
        ]

    def chunk_defaults(self) -> list[Option]:
        fields = self.fields
        given = {
            **{name: fields[name] for name in _CHUNK_FIELDS if name in fields},
            **_section(fields, "execute"),
            **_section(_section(fields, "knitr"), "opts_chunk"),
        }
        if (folding := str(fields.get("code_folding"))) in _CODE_FOLDING:
            given["code_fold"] = _CODE_FOLDING[folding]
        given.pop("freeze", None)
        return [
            Option(self.line_of(name), name.replace("_", "."), _as_code(value))
            for name, value in given.items()
        ]

    def lacking(self) -> list[str]:
        return [name for name in _LACKING if name in self.fields]


def read_title_block(document: Document) -> TitleBlock:
    fields = _read_yaml(document.source, document.title_block)
    formats = {**_section(fields, "output"), **_section(fields, "format")}
    preferred = next((name for name in formats if "html" in name), next(iter(formats), ""))
    merged = {**fields, **_section(formats, preferred)}
    named = {name.replace("-", "_"): value for name, value in merged.items()}
    return TitleBlock(document.source, document.title_block, named)


def options_of(chunk: Chunk, source: Source) -> list[Option]:
    """The options in the header of a chunk, then those on its `#|` lines."""
    label = _LABEL.match(chunk.header)
    options = list(_options_in_r(chunk.header[label.end() if label else 0 :], source, chunk.line))
    settings = chunk.settings
    if _OPTIONS_IN_R.match(settings.text):
        return [*options, *_options_in_r(settings.text, source, settings.line)]
    block = TitleBlock(source, settings, _read_yaml(source, settings))
    given = block.fields.items()
    return [*options, *(Option(block.line_of(name), name, _as_code(x)) for name, x in given)]


def label_of(chunk: Chunk) -> str:
    """The label as it was typed, in the header or as an option. It may be empty."""
    if given := _LABEL_OPTION.search(f"{chunk.header}\n{chunk.settings.text}"):
        return given[1].strip()
    label = _LABEL.match(chunk.header)
    return label[0].strip(" ,'\"") if label else ""


def _options_in_r(text: str, source: Source, line: int) -> Iterator[Option]:
    if not text.strip():
        return
    with located(source, line):
        call, *others = (statement.expression for statement in parse(f"list({text}\n)"))
        if others or not isinstance(call, Call) or call.head != "list":
            raise RError("the brackets of these chunk options do not match")
        for name, code in zip(call.arg_names, call.args, strict=True):
            if code is not MISSING and not name:
                raise RError("every chunk option must have a name", "Only the label has none.")
    for name, code in zip(call.arg_names, call.args, strict=True):
        if code is not MISSING:
            yield Option(line, name, code)


def _section(fields: Fields, name: str) -> Fields:
    section = fields.get(name)
    return {str(key): value for key, value in section.items()} if isinstance(section, dict) else {}


def _as_code(data: object) -> Value:
    """Code that gives YAML's data as an R value. What was tagged `!r` is code already."""
    if isinstance(data, dict):
        return Call("list", [_as_code(item) for item in data.values()], tuple(map(str, data)))
    if isinstance(data, list):
        is_flat = not any(isinstance(item, dict | list) for item in data)
        return Call("c" if is_flat else "list", [_as_code(item) for item in data])
    return to_r(data) if isinstance(data, Value | str | float | int | None) else List([])


def _read_yaml(source: Source, block: Prose) -> Fields:
    if not block.text.strip():
        return {}
    import yaml

    class Loader(yaml.SafeLoader):
        """Leaves dates as they were typed, and parses R code."""

    def code(_: Loader, node: yaml.ScalarNode) -> Value:
        with located(source, block.line + node.start_mark.line):
            return Call("{", [statement.expression for statement in parse(str(node.value))])

    Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
    Loader.add_constructor("!r", code)
    Loader.add_constructor("!expr", code)
    try:
        data = yaml.load(block.text, Loader)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        position = Position(source, block.line + (mark.line if mark else 0), 1)
        hint = "A value that holds a colon, or starts with a backtick, needs quotes."
        raise RError(f"invalid YAML: {getattr(error, 'problem', error)}", hint, position) from None
    if not isinstance(data, dict | None):
        position = Position(source, block.line, 1)
        raise RError("invalid YAML", "Write each field as `name: value`.", position)
    return {str(name): value for name, value in (data or {}).items()}
