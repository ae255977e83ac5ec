"""Reading what a dead worker left behind: its signal, its last words and its backtrace."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile
from pathlib import Path

from clfuzz.coverage.breakpoints import belongs_to_driver
from clfuzz.coverage.source_lines import lines_at
from clfuzz.coverage.symbols import Symbols
from clfuzz.coverage.tracer import Mapping, code_mappings
from clfuzz.findings.failure import Frame, Source
from clfuzz.worker.fatal import BACKTRACE, MAPS

_SIGNALS = {
    "Segmentation fault": "SIGSEGV", "Aborted": "SIGABRT", "Bus error": "SIGBUS",
    "Illegal instruction": "SIGILL", "Floating": "SIGFPE",
}  # fmt: skip
_COMPLAINTS = (
    r"AddressSanitizer: (?:attempting )?(?P<text>[\w-]+)",
    r"(?P<text>Assertion [`'].*') failed",
    r"panicked at '?(?P<text>[^\n]*?)'?, \S+\.rs",
    r"panicked at \S+:\n(?P<text>[^\n]*)",
    r"terminate called after throwing an instance of '(?P<text>[^']*)'",
    r"^(?P<text>(?:malloc|free|realloc|munmap_chunk)\w*\(\): [^\n]*|double free[^\n]*|corrupted [^\n]*)",
    r"\*\*\* (?P<text>[\w ]+ detected) \*\*\*",
    r"^(?P<text>pure virtual method called|LLVM ERROR: [^\n]*|UNREACHABLE executed)",
    r"^(?P<text>[^\n]*(?:is unimplemented|[Uu]nsupported|PTHREAD ERROR)[^\n]*)",
)
_LOG_TAG = re.compile(r".*\*\*\* +\| +\w+ \|")  # with which another thread of PoCL's had begun the line
_LAST_WORDS = r"^(?!\d+ warnings? generated)(?P<text>[A-Za-z][^\n]*)\n*\Z"
_OUT_OF_ROOM = re.compile(
    r"out of memory|bad_alloc|No space left on device|Cannot allocate memory|Disk quota exceeded"
    r"|Too many open files|memory allocation of \d+ bytes failed|Resource temporarily unavailable",
    re.IGNORECASE,
)
_INTERPRETER = re.compile(r"(lib)?python|libffi|.*\.cpython-|.*\.abi3\.")
_SANITIZER_FRAME = re.compile(r"^ +#\d+ 0x\w+ +\((.+)\+(0x[0-9a-f]+)\)", re.MULTILINE)

_Place = tuple[Path, int] | None  # a file and an offset in it; None for code that was made at run time


def noted_signal(record: bytes) -> str:
    text = record[:200].decode(errors="replace")
    return next((name for words, name in _SIGNALS.items() if words in text), "")


def out_of_room(stderr: str) -> str:
    """The words in which the driver said that the machine, and not it, was at fault."""
    match = _OUT_OF_ROOM.search(stderr[-4000:])
    return match[0] if match else ""


def complaint(stderr: str, *, aborted: bool = False) -> str:
    """The assertion or the allocator's complaint, with nothing in it that varies between runs or builds."""
    for pattern in (*_COMPLAINTS, *[_LAST_WORDS] * aborted):
        if matches := list(re.finditer(pattern, stderr, re.MULTILINE)):
            text = re.sub(r"0x[0-9a-f]+|\b\d{3,}\b", "N", _LOG_TAG.sub("", matches[-1]["text"]))
            return re.sub(r"(?<![\w.])(/[\w.+-]+)+/", "", text)[:120].strip()
    return ""


def backtrace(record: bytes, driver: Path) -> tuple[tuple[Frame, ...], bool]:
    """The faulting thread's frames, without the signal handlers above and the interpreter below; and
    whether the thread is the driver's own."""
    addresses, found, maps = record.partition(BACKTRACE)[2].partition(MAPS)
    if not found:
        return (), False
    stack = [int(line, 16) for line in addresses.split() if re.fullmatch(rb"[0-9a-f]+", line)]
    return _frames(_places(_below_handlers(stack), code_mappings(maps)), driver)


def interrupted_frames(stack: Sequence[int], mappings: Sequence[Mapping], driver: Path) -> tuple[Frame, ...]:
    """Of a thread that was asked where it is. Our handler is Python, and returns to a trampoline."""
    from_handler = dropwhile(_is_native, _places(stack, mappings))
    from_trampoline = list(dropwhile(lambda place: not _is_native(place), from_handler))
    return _frames(from_trampoline[1:], driver)[0]


def _places(stack: Sequence[int], mappings: Sequence[Mapping]) -> list[_Place]:
    holders = (next((m for m in mappings if m.start <= address < m.end), None) for address in stack)
    return [m and (Path(m.path), at - m.start + m.offset) for at, m in zip(stack, holders, strict=True)]


def _is_native(place: _Place) -> bool:
    return place is None or not _INTERPRETER.match(place[0].name)


def sanitizer_backtrace(stderr: str, driver: Path) -> tuple[tuple[Frame, ...], bool]:
    """The same from AddressSanitizer's report, since it ends the process without running our handlers."""
    first_stack = stderr.rpartition("ERROR: AddressSanitizer")[2].partition("\n\n")[0]
    places: list[_Place] = [
        (Path(path), Symbols.of(Path(path)).file_offset(int(address, 16)))
        for path, address in _SANITIZER_FRAME.findall(first_stack)
    ]
    return _frames(places, driver) if places else ((), False)


def _frames(places: list[_Place], driver: Path) -> tuple[tuple[Frame, ...], bool]:
    native = list(takewhile(_is_native, places))
    frames = [Frame("generated code", 0)] * len(native)
    for path in {place[0] for place in native if place}:
        offsets = {depth: place[1] for depth, place in enumerate(native) if place and place[0] == path}
        # A return address lies just past its call, which may end a line or a function.
        within = [offset - bool(depth) for depth, offset in offsets.items()]
        symbols, in_driver = Symbols.of(path), belongs_to_driver(path, driver)
        for (depth, offset), at, lines in zip(offsets.items(), within, lines_at(path, within), strict=True):
            source = tuple(Source(*line) for line in lines)
            frames[depth] = Frame(path.name, offset, symbols.function_at(at), in_driver, source)
    return tuple(frames), len(native) == len(places)


def _below_handlers(stack: list[int]) -> list[int]:
    """Every signal handler returns to the same trampoline, and at least two have run: ours and faulthandler's."""
    trampoline = next((address for i, address in enumerate(stack) if address in stack[i + 3 : i + 7]), None)
    if trampoline is None:
        return stack
    return stack[len(stack) - stack[::-1].index(trampoline) :]
