"""Every kind of operation, on one object with a rich past."""

from collections.abc import Iterator

from clfuzz.generate.scenes import EVERYDAY, FOR_BUFFERS, add_circumstance, add_launch, set_scene
from clfuzz.search.drafts import finish
from clfuzz.search.source import Plan
from clfuzz.search.sources.mutants import FromSavedStates

_ENDINGS = 6  # that go on from one scene
_SUBJECTS = (*["buffers"] * 7, "images", "images", "images", "svm", "svm", "usm")


class Scenes(FromSavedStates):
    name, share = "scenes", 0.45

    def _take_turn(self) -> Iterator[Plan]:
        drafts, choices = self._drafts, self._drafts.choices
        family = choices.pick([each for each in _SUBJECTS if each in drafts.families] or ["buffers"])
        acting = drafts.families & (FOR_BUFFERS if family == "buffers" else {family}) or drafts.families
        stem = drafts.quick()
        stem.families = (stem.families | acting | drafts.families & {"ordering"}) - {"threads", "devices"}
        set_scene(stem, family)
        for _ in range(_ENDINGS):
            builder = stem.fork(stem.families)
            for _ in range(choices.between(3, 8)):
                if choices.one_in(6):
                    add_circumstance(builder)
                elif choices.one_in(5):
                    add_launch(builder)
                builder.draw_evenly(
                    acting if choices.below(5) else stem.families | drafts.families & EVERYDAY
                )
            yield finish(builder)
