"""`ic11 lsp`. Standard input and output belong to the editor."""

import argparse
import sys
from functools import partial
from pathlib import Path

from ic11.cli.library_files import LibraryUpdate
from ic11.cli.terminal.outputs import Outputs
from ic11.cli.terminal.streams import Status, UsageError
from ic11.diagnostics import CompileError
from ic11.game_files.script_library import Titled
from ic11.language.answers import Refusal
from ic11.servers.language_server import Server
from ic11.servers.save_labels import SaveLabels


def main(arguments: argparse.Namespace) -> Status:
    server = Server(SaveLabels(arguments.save, arguments.game_folder), partial(_shelve, arguments.game_folder))
    with open(sys.stdout.fileno(), "wb", closefd=False) as answers:  # The server closes what it is given.
        server.start_io(stdout=answers)
    return Status.SUCCESS


def _shelve(game_folder: Path | None, program: Titled) -> str:
    try:
        library = LibraryUpdate(game_folder, [program])
        with library.writing():
            Outputs(library.files).write({output.option: text for output, text in library.files.items()})
    except UsageError as error:
        raise Refusal(str(error)) from None
    except CompileError as error:
        raise Refusal.of(error) from None
    return ". ".join([library.describe(), *(each.message for each in library.warnings)])
