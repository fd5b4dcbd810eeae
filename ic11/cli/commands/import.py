"""`ic11 import`. It never changes a file that exists."""

import argparse
import os
from pathlib import Path

from ic11.cli.terminal.outputs import Output, Outputs, new_folders
from ic11.cli.terminal.streams import Status, UsageError, printable
from ic11.game_files.base_header import base_headers
from ic11.game_files.base_scenario import CHIPS, PROGRAM, PROGRAM_TEXT, SCENARIO, base_scenario
from ic11.game_files.save_files import locate_save
from ic11.game_files.saves import read_save
from ic11.reports.alignment import plural, table

_MOST_LISTED = 3


def main(arguments: argparse.Namespace) -> Status:
    folder: Path = arguments.output
    save = read_save(locate_save(arguments.path, arguments.game_folder))
    headers, scenario = base_headers(save), base_scenario(save, is_whole=arguments.all)
    files = {**headers, SCENARIO: scenario.text, **scenario.scripts}
    _refuse_to_overwrite([folder / name for name, text in files.items() if _differs(folder / name, text)])
    has_program = os.path.lexists(folder / PROGRAM)
    files[PROGRAM] = PROGRAM_TEXT
    missing = [Output(name, folder / name) for name in files if not os.path.lexists(folder / name)]
    with new_folders(output.path.parent for output in missing):
        Outputs(missing).write(files)

    labelled = sum(bool(device.label) for device in save.devices.values())
    rows = [
        [", ".join(headers), plural(labelled, "labelled device")],
        [SCENARIO, f"{scenario.devices} of the {plural(len(save.devices), 'device')}, all on one network"],
        [PROGRAM, "kept as it was" if has_program else "a new chip, to start from"],
    ]
    if scenario.scripts:
        loose = len(scenario.scripts) - scenario.chips
        remark = f"; the scenario leaves out {loose} in no housing or machine" * bool(loose)
        rows.insert(2, [f"{CHIPS}/", plural(len(scenario.scripts), "script") + remark])
    print(printable("\n    ".join([f"From '{save.path}' into '{folder}':", *table(rows)])))
    return Status.SUCCESS


def _differs(path: Path, text: str) -> bool:
    if not os.path.lexists(path):
        return False
    data = text.encode()
    return not (path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data)


def _refuse_to_overwrite(paths: list[Path]) -> None:
    if paths:
        listed = ", ".join(f"'{path}'" for path in paths[:_MOST_LISTED])
        more = f" and {len(paths) - _MOST_LISTED} more" * (len(paths) > _MOST_LISTED)
        raise UsageError(f"this would overwrite {listed}{more}; delete what may go, or choose a folder with -o DIR")
