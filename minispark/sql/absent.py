"""Stand-ins for the names of Spark SQL. Programs import many that they never use, so only using one is an error."""

from typing import NoReturn

from minispark.lacking import no_sql


class Absent:
    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise no_sql(self._name)

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("_"):  # Checked before `_name` is read, which a copy that is being made still lacks.
            raise AttributeError(name)
        return absent(name, f"{self._name}.")


def absent(name: str, owner: str = "") -> Absent:
    if name.startswith("_"):
        raise AttributeError(name)
    return Absent(owner + name)
