"""Samplers."""

from typing import Annotated

from clfuzz.api import constants as cl
from clfuzz.api.steps import CONTEXT
from clfuzz.model.errors import Unsupported
from clfuzz.model.objects import SamplerObject
from clfuzz.model.state import State
from clfuzz.ops.base import Draft, Op
from clfuzz.ops.fields import ConstantCodec, Natural, NewName


class Sampler(Op, frozen=True):
    """clCreateSampler, for whole-pixel coordinates. Addressing: `NONE`, `CLAMP_TO_EDGE`, `CLAMP`."""

    keyword = "sampler"
    section = "Creating Sampler Objects"
    letter = "t"
    family = "images"
    weight = 1

    name: NewName
    addressing: Annotated[Natural, ConstantCodec("addressing", "ADDRESS_")] = cl.GROUPS["addressing"][
        "ADDRESS_NONE"
    ]

    def apply(self, state: State) -> None:
        state.require_new(self.name)
        if not state.limits.image_formats:
            raise Unsupported("this device has no images")
        state.add(SamplerObject(name=self.name, addressing=self.addressing))
        nearest = cl.GROUPS["filter"]["FILTER_NEAREST"]
        state.script.call("clCreateSampler", CONTEXT, False, self.addressing, nearest, result=self.name)

    @classmethod
    def draw(cls, draft: Draft) -> None:
        draft.add(cls(draft.new_name("t"), draft.choices.pick(list(cl.GROUPS["addressing"].values()))))
