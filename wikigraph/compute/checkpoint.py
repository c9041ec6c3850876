"""What an algorithm asks of a checkpoint. The caller opens one for the graph, and decides where it is kept."""

from dataclasses import dataclass
from typing import Any, Protocol

from wikigraph.errors import InputError
from wikigraph.native.arrays import Array

# All that decides a run's result apart from the graph, by name. The values must be fit for JSON.
RunSettings = dict[str, Any]
# The setting that holds a digest of a vertex program's attributes.
PARAMETERS = "parameters"


@dataclass(frozen=True)
class RunState:
    """How far a run has come: some small `numbers`, which must be fit for JSON, and its large `arrays`."""

    numbers: dict[str, Any]
    arrays: dict[str, Array]


class Checkpoint(Protocol):
    """Keeps the latest state of one run on one graph. Messages call it by its `name`."""

    name: str

    def resume(self, settings: RunSettings) -> RunState | None:
        """Hand over the saved state, if there is one. Raises InputError if it is of another graph or other settings.

        A run calls this once, before its first step.
        """

    def save(self, settings: RunSettings, state: RunState) -> None:
        """Replace the saved state, whole or not at all."""

    def unfit(self, problem: str) -> InputError:
        """The error for a state from which the run cannot go on. `problem` continues "the checkpoint NAME"."""
