"""From the addresses on an application's stack to its functions and lines."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from clfuzz.coverage.blocks import Elf
from clfuzz.record.log import Site
from clfuzz.record.trace import Place

_PLUMBING = re.compile(r"lib(OpenCL|clfuzz|c\.so|stdc\+\+|pthread|ffi|python)|ld-linux|python[\d.]*$|_ctypes")
# The bindings, the C++ library's templates, and a loader that is linked statically.
_WRAPPER_FILE = re.compile(r"^/usr/(include|lib)/|/CL/\w+\.hpp:")
_WRAPPER_FUNCTION = re.compile(r"cl[A-Z]\w+$")


def _in_module(path: str, offsets: Sequence[int]) -> Iterator[Place]:
    """An address may stand for several inlined calls; the innermost of the application's own is taken."""
    addresses, module = "\n".join(f"{offset - 1:#x}" for offset in offsets), Path(path).name
    try:
        command = ["addr2line", "--addresses", "--functions", "--inlines", "--demangle", "-e", path]
        said = subprocess.run(
            command, input=addresses, capture_output=True, text=True, errors="replace"
        ).stdout
    except OSError:
        return
    has_symbols = (
        b".symtab" in Elf(Path(path)).sections if said else False
    )  # else it names the nearest export
    for block in re.split(r"(?m)^0x\w+\n", said)[1:]:
        lines = block.splitlines()
        inlined = [
            Place(
                module, function.partition("(")[0].strip("?")[:200] * has_symbols, found[0] if found else ""
            )
            for function, line in zip(lines[::2], lines[1::2], strict=False)
            for found in [re.match(r"[^?].*:[1-9]\d*", line)]
        ]
        yield next((place for place in inlined if not _is_wrapper(place)), inlined[0])


def _is_wrapper(place: Place) -> bool:
    return bool(_WRAPPER_FILE.search(place.line) or _WRAPPER_FUNCTION.match(place.function))


def name_all(addresses: Iterable[int], modules: Sequence[tuple[int, int, int, str]]) -> dict[str, Place]:
    by_module = defaultdict[tuple[str, int], list[int]](list)
    for address in addresses:
        for bias, low, high, path in modules:
            if low <= address < high and not _PLUMBING.match(Path(path).name):
                by_module[path, bias].append(address)
    places = dict[str, Place]()
    for (path, bias), found in by_module.items():
        named = _in_module(path, [address - bias for address in found])
        places |= {str(address): next(named, Place(Path(path).name)) for address in found}
    return places


def callers(site: Site, places: Mapping[str, Place]) -> list[Place]:
    """From the innermost that is no wrapper on, as far as they have lines; or else the best that is known."""
    known = [places[address] for address in map(str, site.frames) if address in places]
    own = [place for place in known if not _is_wrapper(place)] or known
    with_lines = [place for place in own if place.line]
    return list(takewhile(lambda place: place.line, own)) or [*own[:1], *with_lines[:1]]
