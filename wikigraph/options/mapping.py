"""The options of `map`."""

from dataclasses import dataclass

from wikigraph.options.declaring import Options, option

_MOST_RESOLUTION = 1000


def _is_a_resolution(value: object) -> bool:
    return isinstance(value, int | float) and 0 < value <= _MOST_RESOLUTION


@dataclass(frozen=True, kw_only=True)
class MapOptions(Options):
    """How a map is made."""

    resolution: float = option(
        1,
        f"a higher value, up to {_MOST_RESOLUTION}, gives more and smaller topics",
        float,
        "R",
        valid=(_is_a_resolution, f"a number above 0, and at most {_MOST_RESOLUTION}"),
    )

    def command(self) -> str:
        """The command that makes the same map again, without its index."""
        return "map" if self.resolution == 1 else f"map --resolution {self.resolution}"
