"""The field that holds a random kernel."""

from functools import lru_cache
from typing import Annotated

from clfuzz.kernels.ir import needs
from clfuzz.kernels.ir.kernel import interpreted_kernel
from clfuzz.kernels.ir.printer import show
from clfuzz.kernels.ir.pruning import pruned
from clfuzz.ops.fields import TextCodec


@lru_cache(maxsize=2048)  # every pattern is asked about every new kernel
def _needs(code: str) -> needs.Needs:
    kernel = interpreted_kernel(code)
    return needs.needs_of(kernel.unit, kernel.features)


@lru_cache(maxsize=256)
def _needs_by_fragment(code: str) -> list[needs.Needs]:
    kernel = interpreted_kernel(code)
    return [
        needs.needs_of(each, kernel.features) for each in needs.fragments_of(kernel.unit) or [kernel.unit]
    ]


class CodeCodec(TextCodec):
    def parse(self, text: str) -> str:
        return interpreted_kernel(super().parse(text)).source

    def covers(self, template: str, value: str) -> bool:
        if not value or not _needs(value).covers(wanted := _needs(template)):
            return False
        return not wanted.is_of_one_fragment or any(each.covers(wanted) for each in _needs_by_fragment(value))

    def without(self, template: str, value: str) -> str:
        """Its parameters stay, so that the same arguments suit it."""
        kernel = interpreted_kernel(value)
        rest = needs.without(kernel.unit, kernel.features, _needs(template))
        return show(pruned(rest, keep_parameters=True)) if rest else value

    def traits(self, name: str, value: str) -> list[str]:
        return sorted(_needs(value).traits)


Code = Annotated[str, CodeCodec()]
