"""`ic11 lsp`. Standard input and output belong to the editor."""

import argparse
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from ic11.cli.base_check import current_save
from ic11.cli.terminal.streams import Status
from ic11.game_files.save_files import latest_save
from ic11.language.answers import Labels
from ic11.servers.language_server import Server


def main(arguments: argparse.Namespace) -> Status:
    with open(sys.stdout.fileno(), "wb", closefd=False) as answers:  # The server closes what it is given.
        Server(partial(_read_labels, arguments.save, arguments.game_folder)).start_io(stdout=answers)
    return Status.SUCCESS


def _read_labels(save: Path | None, game_folder: Path | None) -> Labels:
    labels: dict[str, list[str]] = defaultdict(list)
    path = save or latest_save(game_folder)
    for device in current_save(path, game_folder).devices.values() if path else ():
        labels[device.prefab] += [device.label] * bool(device.label)
    return dict(labels)
