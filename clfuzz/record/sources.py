"""A recorded program as one text. It names no file, so judging it reads nothing of this machine's."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from clfuzz.kernels.own.compiler import parsed
from clfuzz.program.attached import Origin, without_comments

MAIN, MISSING = "source", "#error an included file is not in the trace"
_INCLUDE = re.compile(r"""\s*(?:#|%:|\?\?=)\s*(?:include\w*|import|embed)\b\s*(?:"([^"]+)"|<([^>]+)>)?""")
_LINE = re.compile(r'\s*#\s*(?:line\s+)?(\d{1,9})(?:\s+"([^"]*)")?[ \d]*')
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once", re.M)
# Any other option might make a compiler load or write a file.
_SAFE_OPTION = re.compile(r"-[DU]\w[^\n\0]*|-cl-[a-z0-9-]+|-cl-std=CL[\d.]+|-w|-g")
_MOST_LINES, _MOST_DEPTH = 200_000, 64

Includes = Mapping[tuple[str, str], tuple[str, str]]  # a path and its text, by the includer and the name


class Built(Struct, frozen=True):
    text: str
    options: str
    origins: tuple[Origin, ...]


def _split_options(options: str) -> tuple[str, list[str]]:
    """Those that are safe; and as lines of source, the macros that drivers would split in different ways."""
    words = re.findall(r'(?:"[^"]*"|\S)+', re.sub(r"(?<!\S)(-[DUI])\s+", r"\1", options))
    safe = [word for word in words if _SAFE_OPTION.fullmatch(word)]
    quoted = (word[2:].replace('"', "").partition("=") for word in safe if '"' in word)
    return " ".join(word for word in safe if '"' not in word), [
        f"#define {name} {value}" for name, _, value in quoted
    ]


class _Inliner:
    def __init__(self, includes: Includes) -> None:
        self._includes, self._once, self._count = includes, set[str](), 0

    def lines(self, text: str, within: Sequence[str]) -> Iterator[tuple[str, Origin]]:
        text, path = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).replace("\0", ""), within[-1]
        self._once.update([path] * bool(_ONCE.search(text)))
        pairs = zip(text.split("\n"), without_comments(text).split("\n"), strict=True)
        shown, number = path or MAIN, 0
        for line, code in pairs:
            self._count, number = self._count + 1, number + 1
            if marker := _LINE.match(code):  # the references must count the lines of the whole text
                shown, number, line = (
                    marker[2] or shown,
                    int(marker[1]) - 1,
                    " " * marker.end() + line[marker.end() :],
                )
            if wanted := _INCLUDE.match(code):
                name = wanted[1] or wanted[2]
                found = self._includes.get((path, name)) or self._includes.get(("", name))
                if not found or self._count > _MOST_LINES or len(within) > _MOST_DEPTH:
                    yield MISSING, (shown, number)
                elif found[0] not in self._once and found[0] not in within:
                    yield from self.lines(found[1], (*within, found[0]))
                line = " " * wanted.end() + line[wanted.end() :] if wanted[1] or wanted[2] else ""
            yield _ONCE.sub("", line), (shown, number)


def built(source: str, options: str, includes: Includes) -> Built:
    kept, spaced = _split_options(options)
    lines = [*((line, ("options", 1)) for line in spaced), *_Inliner(includes).lines(source, ("",))]
    text = (
        "\n".join(line for line, _ in lines).replace('"""', '"" "') + "\n"
    )  # it may go between triple quotes
    # A directive can be spelled across lines, or round a comment.
    if re.search(
        r"(#|%:|\?\?=)\s*(include|import|embed)", without_comments(re.sub(r"(\\|\?\?/)[ \t]*\n", "", text))
    ):
        text = f"{MISSING}\n"
    return Built(text, kept, tuple(origin for _, origin in lines))


def kernels_in(program: Built) -> list[str]:
    """As an operation names them. Raises Rejected."""
    return [name.lower() for name in parsed(program.text, program.options).kernels]


def linked(parts: Sequence[Built]) -> Built | None:
    """One after another, which will do unless their names or their options clash."""
    if len({part.options for part in parts}) != 1:
        return None
    origins = tuple(origin for part in parts for origin in part.origins)
    return Built("".join(part.text for part in parts), parts[0].options, origins)
