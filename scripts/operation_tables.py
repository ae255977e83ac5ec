"""Write the tables of docs/programs.md from the operations' classes."""

import inspect
import re
from pathlib import Path

from clfuzz.ops import OPERATIONS
from clfuzz.ops.base import Blocking, Command, Op, Transfer, fields_of

PAGE = Path(__file__).parent.parent / "docs/programs.md"
# A table follows a comment that names the files of clfuzz/ops/ whose operations it lists.
TABLE = re.compile(r"^(<!-- operations of ([\w ]+) -->\n\n)(?:\|.*\n)*", re.MULTILINE)
LETTERS: dict[type[Op], str] = {Transfer: "T", Blocking: "B", Command: "C", Op: ""}


def syntax(kind: type[Op], base: type[Op]) -> str:
    shared = {field.name for field in fields_of(base)}
    fields = [field for field in fields_of(kind) if field.name not in shared]
    named = bool(fields) and fields[0].name == "name"
    words = ["NAME = " * named + kind.keyword]
    for position, field in enumerate(fields[named:]):
        word = field.name.upper() if position < kind.bare else f"{field.name}="
        words.append(word if field.required else f"[{word}]")
    return " ".join(words)


def meaning(kind: type[Op]) -> str:
    first_paragraph = " ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split())
    return re.sub(r"\bcl[A-Z][\w…]+", r"`\g<0>`", first_paragraph)


def row(kind: type[Op]) -> str:
    base = next(base for base in LETTERS if issubclass(kind, base))
    return f"| `{syntax(kind, base)}` | {LETTERS[base]} | {meaning(kind)} |\n"


def table(files: list[str]) -> str:
    kinds = [kind for file in files for kind in in_order_of_definition(f"clfuzz.ops.{file}")]
    return "| Operation | Kind | What it does |\n|---|---|---|\n" + "".join(map(row, kinds))


def in_order_of_definition(module: str) -> list[type[Op]]:
    kinds = [kind for kind in OPERATIONS.values() if kind.__module__ == module]
    return sorted(kinds, key=lambda kind: inspect.getsourcelines(kind)[1])


def with_tables(page: str) -> str:
    return TABLE.sub(lambda found: found[1] + table(found[2].split()), page)


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text()))
