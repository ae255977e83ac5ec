"""The text form of a program. docs/programs.md describes it."""

import codecs
import difflib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from clfuzz.api.limits import MIB
from clfuzz.model.errors import shortened
from clfuzz.ops import OPERATIONS
from clfuzz.ops.base import Field, Op, fields_of
from clfuzz.ops.buffers import Buffer
from clfuzz.ops.fields import TextCodec
from clfuzz.ops.programs import Kernel
from clfuzz.ops.repeat import End, Repeat
from clfuzz.ops.threads import Join, Thread
from clfuzz.ops.values import ContentsCodec, ValuesCodec, raw_of
from clfuzz.program import attached

VERSION = 1
MAX_FILE_SIZE = 16 * MIB
MAX_OPERATIONS = 100_000
MAX_NESTING = 4
MAX_ROUNDS = 1 << 30
MAX_WORDS = 1024  # on one line

_TOKEN = re.compile(
    r'''(?P<newline>\n) | [^\S\n]+ | (?:\#|//)[^\n]*
      | """(?P<long>.*?)"""(?!") | "(?!"")(?P<short>[^"\n]*)" | (?P<unclosed>")
      | (?P<equals>=) | (?P<word>(?:[^\s"=\#/]++|/(?!/))++)''',
    re.VERBOSE | re.DOTALL,
)
_UNIT = re.compile(r"([kmg]ib)\b.*", re.IGNORECASE)
_ENDS_IN_NUMBER = re.compile(r"(?:^|[,:+])(?:0x[0-9a-f_]+|[0-9_]+)$", re.IGNORECASE)
_JOINERS = ",|"


class ProgramError(ValueError):
    """A program's text cannot be read. The message names the file, the line and the cause."""

    def __init__(self, source: str, line: int, cause: str) -> None:
        cause = shortened(cause)
        super().__init__(f"{source}:{line}: {cause}" if line else f"{source}: {cause}")
        self.source, self.line, self.cause = source, line, cause


class NewerProgram(ProgramError):
    """It is of a later format, and need not be damaged."""


class Program(Struct, frozen=True):
    """Operations, and the line that each was read from."""

    ops: tuple[Op, ...]
    lines: tuple[int, ...] = ()
    source: str = "<program>"
    origins: tuple[tuple[attached.Origin, ...], ...] = ()  # for each operation, those of its kernel's lines

    def __str__(self) -> str:
        return show(self.ops)

    def line_of(self, operation: int) -> int | None:
        if not 0 <= operation < len(self.ops):
            return None
        return self.lines[operation] if self.lines else operation + 2


def count_operations(ops: Sequence[Op]) -> int:
    return sum(not isinstance(op, Repeat | End) for op in ops)


def _split_name(kind: type[Op]) -> tuple[Field | None, tuple[Field, ...]]:
    """The field that goes before the `=`, if there is one, and the others."""
    fields = fields_of(kind)
    return (fields[0], fields[1:]) if fields and fields[0].name == "name" else (None, fields)


def show_operation(op: Op) -> str:
    name, fields = _split_name(type(op))
    words = [f"{getattr(op, name.name)} = {op.keyword}" if name else op.keyword]
    for position, field in enumerate(fields):
        value = getattr(op, field.name)
        if value != field.default:
            words.append(("" if position < op.bare else f"{field.name}=") + field.codec.show(value))
    return " ".join(words)


def show(ops: Sequence[Op]) -> str:
    lines, depth, in_thread = [f"clfuzz {VERSION}"], 0, False
    for op in ops:
        depth -= isinstance(op, End)
        in_thread &= not isinstance(op, Thread | Join | End)
        lines.append("  " * (depth + in_thread) + show_operation(op))
        depth += isinstance(op, Repeat)
        in_thread |= isinstance(op, Thread)
    return "\n".join(lines) + "\n"


def _continues(last: str, word: str) -> bool:
    """Spaces around `,` and `|`, and before a unit, do not count."""
    if last[-1] in _JOINERS or word[0] in _JOINERS:
        return True
    return bool(_UNIT.fullmatch(word) and _ENDS_IN_NUMBER.search(last[-64:]))


def _statements(text: str, source: str) -> Iterator[tuple[int, list[str | None]]]:
    """Each line's words, with None for `=`."""
    line = first_line = 1
    count, unquoted = 0, ""  # the line's words so far, and the last one if it can be continued
    words: list[str | None] = []
    for token in _TOKEN.finditer(text + "\n"):
        kind = token.lastgroup
        if kind == "newline":
            if words:
                yield first_line, words
            line += 1
            first_line, words, count, unquoted = line, [], 0, ""
        elif kind == "unclosed":
            raise ProgramError(source, line, "a quote is not closed")
        elif kind is not None:
            word, count = token[kind], count + 1
            if count > MAX_WORDS:
                raise ProgramError(source, line, f"a line has at most {MAX_WORDS} words")
            if kind == "word" and unquoted and _continues(unquoted, word):
                words[-1] = unquoted = unquoted + word
            else:
                words.append(None if kind == "equals" else word)
                unquoted = word if kind == "word" else ""
                line += word.count("\n")


def _unknown(what: str, word: str, known: Sequence[str]) -> ValueError:
    close = difflib.get_close_matches(word[:40], known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"there are: {', '.join(known) or 'none'}"
    return ValueError(f"{word[:40]!r} is not {what}; {hint}")


def _pairs(words: list[str | None]) -> Iterator[tuple[str | None, str]]:
    """(key, value), where a bare value has the key None."""
    at = 0
    while at < len(words):
        word, keyed = words[at], words[at + 1 : at + 2] == [None]
        value = (words[at + 2] if at + 2 < len(words) else None) if keyed else word
        if word is None or value is None or (keyed and words[at + 3 : at + 4] == [None]):
            raise ValueError(f"{word}= has no value" if word else "an = is out of place")
        yield (word.lower() if keyed else None), value
        at += 3 if keyed else 1


def _attach(
    kind: type[Op], values: dict[str, Any], file: str | None, folder: Path | None
) -> tuple[attached.Origin, ...]:
    """Put what a line's files hold among its values."""
    if file is not None and folder is None:
        raise ValueError("file= is only for a program that `clfuzz run` or `load_program` reads from a file")
    origins: tuple[attached.Origin, ...] = ()
    if file is not None and folder is not None and (field := file_field(kind)):
        if field.name in values:
            raise ValueError(f"file and {field.name} are both given")
        data = folder / file if kind is Kernel else attached.read_data(folder / file)
        values[field.name] = raw_of(data) if field.name == "data" and not isinstance(data, Path) else data
    if kind is Kernel and folder is not None and values.get("source"):
        source, values["options"], origins = attached.whole_source(
            values["source"], values.get("options", ""), folder
        )
        values["source"] = TextCodec().parse(source)
    if kind is Buffer and isinstance(values.get("data"), bytes):
        values.setdefault("size", len(values["data"]))
    return origins


def file_field(kind: type[Op]) -> Field | None:
    """The field that `file=` stands for."""
    names = ("source",) if kind is Kernel else ()
    return next(
        (f for f in fields_of(kind) if f.name in names or type(f.codec) in (ContentsCodec, ValuesCodec)), None
    )


def _operation(words: list[str | None], folder: Path | None) -> tuple[Op, tuple[attached.Origin, ...]]:
    named = words[1:2] == [None]
    keyword, *rest = (words[2:] if named else words) or [None]
    if keyword is None or words[0] is None:
        raise ValueError("an operation is missing")
    kind = OPERATIONS.get(keyword.lower())
    if kind is None:
        raise _unknown("an operation", keyword.lower(), list(OPERATIONS))
    name, fields = _split_name(kind)
    if named != bool(name):
        raise ValueError(
            f"write NAME = {kind.keyword} ..." if name else f"{kind.keyword} makes nothing to name"
        )
    values = {"name": name.codec.parse(words[0])} if name else {}
    by_name, bare = {field.name: field for field in fields}, list(fields[: kind.bare])
    file = None
    for key, text in _pairs(rest):
        if key == "file" and file_field(kind):
            if file is not None:
                raise ValueError("file is given twice")
            file = TextCodec().parse(text)
            continue
        if key is None and not bare:
            raise ValueError(f"{text!r} has no key; write KEY=VALUE")
        field = bare.pop(0) if key is None else by_name.get(key)
        if field is None:
            raise _unknown(f"a field of {kind.keyword}", str(key), list(by_name))
        if field.name in values:
            raise ValueError(f"{field.name} is given twice")
        try:
            values[field.name] = field.codec.parse(text)
        except ValueError as error:
            raise ValueError(f"{field.name}: {error}") from None
    origins = _attach(kind, values, file, folder)
    if missing := [field.name for field in fields if field.required and field.name not in values]:
        raise ValueError(f"{kind.keyword} needs {' and '.join(missing)}")
    return kind(**values), origins


def _version_in(words: list[str | None]) -> int:
    if len(words) != 2 or str(words[0]).lower() != "clfuzz" or not re.fullmatch("[0-9]{1,9}", str(words[1])):
        raise ValueError(f"a program starts with the line 'clfuzz {VERSION}'")
    return int(str(words[1]))


def parse(text: str, source: str = "<program>", folder: Path | None = None) -> Program:
    """Raises ProgramError, and nothing else. Without a `folder` for its files, it may name none."""
    if len(text) > MAX_FILE_SIZE:
        raise ProgramError(source, 0, f"a program has at most {MAX_FILE_SIZE // MIB} MiB")
    ops: list[Op] = []
    lines: list[int] = []
    origins: list[tuple[attached.Origin, ...]] = []
    open_repeats: list[int] = []
    has_header = False
    for line, words in _statements(re.sub(r"\r\n?", "\n", text.lstrip("\ufeff")), source):
        try:
            if not has_header:
                if (version := _version_in(words)) != VERSION:
                    error = NewerProgram if version > VERSION else ProgramError
                    raise error(
                        source, line, f"this clfuzz reads format {VERSION}, not {version}; a newer one may"
                    )
                has_header = True
                continue
            if len(ops) == MAX_OPERATIONS:
                raise ValueError(f"a program has at most {MAX_OPERATIONS} operations")
            op, of_kernel = _operation(words, folder)
            _track_blocks(op, line, open_repeats)
        except ProgramError:
            raise
        except ValueError as problem:
            raise ProgramError(source, line, str(problem)) from None
        ops.append(op)
        lines.append(line)
        origins.append(of_kernel)
    if not has_header:
        raise ProgramError(source, 1, f"the file is empty; a program starts with the line 'clfuzz {VERSION}'")
    if open_repeats:
        raise ProgramError(source, open_repeats[-1], "this repeat has no end")
    return Program(tuple(ops), tuple(lines), source, tuple(origins) * any(origins))


def _track_blocks(op: Op, line: int, open_repeats: list[int]) -> None:
    if isinstance(op, Repeat):
        if len(open_repeats) == MAX_NESTING or not 0 < op.count <= MAX_ROUNDS:
            raise ValueError(
                f"a repeat has 1 to {MAX_ROUNDS} rounds, and at most {MAX_NESTING} can be nested"
            )
        open_repeats.append(line)
    elif isinstance(op, End):
        if not open_repeats:
            raise ValueError("this end has no repeat")
        open_repeats.pop()


def load(path: Path | str, *, with_files: bool = False) -> Program:
    """Read a program from a file in UTF-8, or in UTF-16 with its byte order mark.

    A finding may be a stranger's, so only the user's own program gets to name other files.
    """
    try:
        with open(path, "rb") as file:
            raw = file.read(MAX_FILE_SIZE + 1)
    except OSError as error:
        raise ProgramError(str(path), 0, f"cannot be read: {error.strerror}") from None
    if len(raw) > MAX_FILE_SIZE:
        raise ProgramError(str(path), 0, f"a program has at most {MAX_FILE_SIZE // MIB} MiB")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # A byte of some other encoding does no harm in a comment, and anywhere else it is an error.
    return parse(
        raw.decode("utf-16" if wide else "utf-8", "replace"),
        str(path),
        Path(path).parent if with_files else None,
    )
