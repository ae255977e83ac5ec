"""A kernel with a program-scope variable. Nothing writes it, so whatever a rebuild keeps, its values are known."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clfuzz.api.limits import Limits
from clfuzz.kernels.base import Geometry
from clfuzz.kernels.linear import WORD, Linear, elements, whole_words

_STORED = np.array([0x01020304, 0x11121314, 0x21222324, 0x31323334], WORD)


class AddStored(Linear):
    name = "add_stored"
    params = (elements("a", 4, writes=True),)
    needs_newer_c = True
    takes_uneven_groups = False

    def lacks(self, limits: Limits) -> str | None:
        return None if "program_scope_global_variables" in limits.c_features else "program-scope variables"

    def compute(self, geometry: Geometry, args: Sequence[Any]) -> None:
        (a,) = args
        a.data.view(WORD)[:] += np.resize(np.roll(_STORED, -geometry.offset[0]), geometry.size[0])
        a.known[:] = whole_words(a.known)


ADD_STORED = AddStored()
