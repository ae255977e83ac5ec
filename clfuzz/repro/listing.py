"""The body of `main` as it is written, and the C identifiers of a program's names."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from clfuzz.api.steps import CONTEXT, DEVICES, FIRST_CONTEXT, QUEUE
from clfuzz.repro import c_syntax
from clfuzz.worker.thread_library import TOGETHER

TEMPLATES = Path(__file__).with_name("templates")

_KEYWORDS = """
    alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern
    false float for goto if inline int long nullptr register restrict return short signed sizeof static
    static_assert struct switch thread_local true typedef typeof typeof_unqual union unsigned void
    volatile while
"""
_MACROS = "errno i386 linux mips pixel sigcontext_struct sparc stderr stdin stdout sun unix vector"
_IN_STATEMENTS = "alarm free setenv unused memcpy memset row usleep valloc"
# Types, and the members of signal.h's and resource.h's structs, many of which are macros.
_OF_HEADERS = re.compile(r"(cl|ru|sa|si|sigev)_.*|.*_t")


@cache
def _reserved() -> frozenset[str]:
    words = c_syntax.identifiers(
        "\n".join(path.read_text() for path in (*TEMPLATES.glob("*.c.j2"), TOGETHER))
    )
    # Shorter words are the helpers' own variables, which `main` cannot see.
    helpers = (word for word in words if len(word) > 2)
    return frozenset((*helpers, *f"{_KEYWORDS} {_MACROS} {_IN_STATEMENTS}".split()))


class Listing:
    """Every definition gets an identifier of its own, so a name may come back with another type."""

    def __init__(self, *, faithful: bool, has_threads: bool = False) -> None:
        self.faithful, self.has_threads = faithful, has_threads
        self.outside: list[str] = []  # with threads, the variables; and then the functions of the threads
        self.functions: list[str] = []
        self.lines: list[str] = []
        self.sources: dict[str, str] = {}  # OpenCL C -> its identifier
        self.loops = 0  # how many enclose the present line
        self.names = {name: name for name in (CONTEXT, QUEUE, *DEVICES)}
        self._taken = set(self.names)
        self.names[FIRST_CONTEXT] = CONTEXT
        self._tries = Counter[str]()
        self._depth = 1
        self._ahead: int | None = None

    def add(self, *statements: str) -> None:
        for statement in statements:
            self.lines += c_syntax.fold(statement, "    " * self._depth)

    def give_up_if(self, condition: str, why: str) -> None:
        self.add(f"if ({condition}) STOP(2, {c_syntax.string(why + chr(10))});")

    @contextmanager
    def block(self, opening: str, closing: str = "}") -> Iterator[None]:
        self.add(f"{opening} {{")
        self._depth += 1
        yield
        self._depth -= 1
        self.add(closing)

    @contextmanager
    def declaring_ahead(self) -> Iterator[None]:
        """What is declared in the one block that opens next will outlive it."""
        self._ahead = len(self.lines)
        yield
        self._ahead = None

    @contextmanager
    def thread(self) -> Iterator[str]:
        """What is added goes into a function of its own. Gives its name."""
        outer, name = (self.lines, self._depth), self.fresh("thread")
        self.lines, self._depth = [], 1
        yield name
        has_code = "err" in c_syntax.identifiers("\n".join(self.lines))
        head = f"static void {name}(void *unused) {{", *["    cl_int err;"] * has_code, "    (void)unused;"
        self.functions += (*head, *self.lines, "}", "")
        self.lines, self._depth = outer

    def add_static(self, declaration: str) -> None:
        if self.has_threads:
            self.outside.append(f"static {declaration};")
        else:
            self.add(f"static {declaration};")

    def fresh(self, name: str) -> str:
        word = re.sub(r"\W", "_", re.sub(r"^(host)\.", r"\1", name), flags=re.ASCII)
        if word in _reserved() or _OF_HEADERS.fullmatch(word):
            word = f"my_{word}_"
        identifier = word
        while identifier in self._taken:
            self._tries[word] += 1
            identifier = f"{word}_{self._tries[word] + 1}"
        self._taken.add(identifier)
        return identifier

    def define(self, name: str) -> str:
        self.names[name] = self.fresh(name)
        return self.names[name]

    def declare(self, ctype: str, name: str, value: str | None = None) -> str:
        """Returns the identifier."""
        identifier = self.define(name)
        declaration = ctype + ("" if ctype.endswith("*") else " ") + identifier
        empty = "0" if ctype in ("int", "size_t", "cl_uint") else "NULL"
        if self.has_threads:
            self.add_static(declaration)
            self.add(*[f"{identifier} = {value};"] * bool(value))
            return identifier
        if self._ahead is None:
            self.add(f"{declaration} = {value or empty};")
            return identifier
        self.lines.insert(self._ahead, f"{'    ' * (self._depth - 1)}{declaration} = {empty};")
        self._ahead += 1
        if value:
            self.add(f"{identifier} = {value};")
        return identifier

    def source(self, text: str) -> str:
        if text not in self.sources:
            self.sources[text] = self.fresh(f"source{len(self.sources) + 1}")
        return self.sources[text]

    def value(self, value: int | str) -> str:
        return self.names[value] if isinstance(value, str) else c_syntax.number(value)

    def pointer(self, pointer: tuple[str, int | None] | None) -> str:
        if pointer is None:
            return "NULL"
        name, offset = pointer
        return f"&{self.names[name]}" if offset is None else c_syntax.plus(self.names[name], offset)
