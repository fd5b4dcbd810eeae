"""`ic11 init`. It never changes a file that exists."""

import argparse
import os
from pathlib import Path

from ic11.cli.terminal.outputs import Output, Outputs
from ic11.cli.terminal.streams import Status, UsageError, printable
from ic11.project.starter import HEADER_FOLDER, editor_files, starter_files


def main(arguments: argparse.Namespace) -> Status:
    folder: Path = arguments.folder
    starter = starter_files()
    is_new = not any(os.path.lexists(folder / name) for name in starter)  # Each suits only the other.
    files = (starter if is_new else {}) | editor_files()
    missing = [name for name in files if not os.path.lexists(folder / name)]
    for parent in sorted({(folder / name).parent for name in missing}):
        _make_folder(parent)
    Outputs(Output(name, folder / name) for name in missing).write(files)

    outcomes = {name: "kept   " for name in starter if not is_new and os.path.lexists(folder / name)}
    for name in files:
        entry = HEADER_FOLDER if name.startswith(HEADER_FOLDER) else name
        outcomes[entry] = "created" if name in missing else outcomes.get(entry, "kept   ")
    for name, outcome in outcomes.items():
        print(printable(f"{outcome} {folder / name}"))
    if is_new:
        change = [] if folder.samefile(".") else [f'cd "{folder}"' if " " in str(folder) else f"cd {folder}"]
        print(printable("\n    ".join(["\nNext:", *change, "ic11 test", "ic11 compile main.c --copy"])))
    return Status.SUCCESS


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "a file is in the way" if isinstance(error, FileExistsError | NotADirectoryError) else error.strerror
        raise UsageError(f"cannot make the folder '{folder}': {reason}") from None
