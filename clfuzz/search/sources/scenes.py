"""Every kind of operation, on one object with a rich past."""

from collections.abc import Iterator

from clfuzz.generate.scenes import add_circumstance, set_scene
from clfuzz.search.drafts import finish
from clfuzz.search.source import Plan
from clfuzz.search.sources.mutants import FromSavedStates

_ENDINGS = 6  # that go on from one scene
_FOR_BUFFERS, _FOR_IMAGES = frozenset({"rect", "maps", "kernels", "programs"}), frozenset({"images"})


class Scenes(FromSavedStates):
    name, share = "scenes", 0.45

    def _take_turn(self) -> Iterator[Plan]:
        drafts, choices = self._drafts, self._drafts.choices
        of_image = "images" in drafts.families and choices.one_in(5)
        acting = drafts.core | drafts.families & (_FOR_IMAGES if of_image else _FOR_BUFFERS)
        stem = drafts.quick()
        stem.families = (stem.families | acting | drafts.families & {"ordering"}) - {"threads", "devices"}
        set_scene(stem, of_image=of_image)
        # Each has the same chance, and not that of its weight.
        draws = list(dict.fromkeys(stem.policy.menu(_FOR_IMAGES if of_image else acting or drafts.families)))
        for _ in range(_ENDINGS):
            builder = stem.fork(stem.families)
            for _ in range(choices.between(3, 8)):
                if choices.one_in(6):
                    add_circumstance(builder)
                builder.draw(choices.pick(draws) if draws and choices.below(6) else None)
            yield finish(builder)
