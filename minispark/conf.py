"""SparkConf, for programs that set up their context with one."""

from collections.abc import Iterable
from typing import Self


class SparkConf:
    """Of its settings, a context uses `spark.master`, `spark.app.name`, `spark.driver.memory` and
    `spark.local.dir`. Any other is kept and has no effect."""

    def __init__(self, loadDefaults: bool = True) -> None:
        self._settings: dict[str, str] = {}

    def set(self, key: str, value: object) -> Self:
        self._settings[key] = str(value)
        return self

    def setIfMissing(self, key: str, value: object) -> Self:
        return self if self.contains(key) else self.set(key, value)

    def setAll(self, pairs: Iterable[tuple[str, object]]) -> Self:
        for key, value in pairs:
            self.set(key, value)
        return self

    def setMaster(self, value: str) -> Self:
        return self.set("spark.master", value)

    def setAppName(self, value: str) -> Self:
        return self.set("spark.app.name", value)

    def get(self, key: str, defaultValue: str | None = None) -> str | None:
        return self._settings.get(key, defaultValue)

    def contains(self, key: str) -> bool:
        return key in self._settings

    def toDebugString(self) -> str:
        return "\n".join(f"{key}={value}" for key, value in sorted(self._settings.items()))

    def getAll(self) -> list[tuple[str, str]]:
        return list(self._settings.items())
