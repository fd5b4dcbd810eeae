"""`ic11 init`. It never changes a file that exists."""

import argparse
import os
from pathlib import Path

from ic11.cli.terminal.outputs import Output, Outputs, make_folder
from ic11.cli.terminal.streams import Status, printable
from ic11.project.starter import HEADER_FOLDER, editor_files, starter_files
from ic11_emulator.project_file import PROJECT_FILE


def main(arguments: argparse.Namespace) -> Status:
    folder: Path = arguments.folder
    starter = starter_files()
    is_new = not any(os.path.lexists(folder / name) for name in starter)  # Each suits only the others.
    files = (starter if is_new else {}) | editor_files()
    if (folder / "main.c").is_file():
        files[PROJECT_FILE] = starter[PROJECT_FILE]
    missing = [name for name in files if not os.path.lexists(folder / name)]
    for parent in sorted({(folder / name).parent for name in missing}):
        make_folder(parent)
    Outputs(Output(name, folder / name) for name in missing).write(files)

    outcomes = {name: "kept   " for name in starter if name not in files and os.path.lexists(folder / name)}
    for name in files:
        entry = HEADER_FOLDER if name.startswith(HEADER_FOLDER) else name
        outcomes[entry] = "created" if name in missing else outcomes.get(entry, "kept   ")
    for name, outcome in outcomes.items():
        print(printable(f"{outcome} {folder / name}"))
    if is_new:
        change = [] if folder.samefile(".") else [f'cd "{folder}"' if " " in str(folder) else f"cd {folder}"]
        print(printable("\n    ".join(["\nNext:", *change, "ic11 test", "ic11 compile main.c --copy"])))
    return Status.SUCCESS
