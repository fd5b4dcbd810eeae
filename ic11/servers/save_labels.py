"""The labels in the player's save, for completion."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from ic11.game_files.save_files import latest_save, locate_save
from ic11.game_files.saves import read_save
from ic11.language.answers import Labels
from ic11.servers.side_process import call_aside


class SaveLabels:
    """Without a `save`, those of the one that the game wrote last."""

    def __init__(self, save: Path | None, game_folder: Path | None) -> None:
        self.labels: Labels = {}
        self._save, self._game_folder = save, game_folder
        self._version: object = None

    async def refresh(self) -> None:
        """Reads the save if it is a new one. Raises `CompileError`."""
        file = locate_save(self._save, self._game_folder) if self._save else latest_save(self._game_folder)
        if file and (version := (file, file.stat().st_mtime_ns)) != self._version:
            self._version = version
            self.labels = await call_aside(partial(_read_labels, file))


def _read_labels(file: Path) -> Labels:
    labels: dict[str, list[str]] = defaultdict(list)
    for device in read_save(file).devices.values():
        if device.label:
            labels[device.prefab].append(device.label)
    return labels
