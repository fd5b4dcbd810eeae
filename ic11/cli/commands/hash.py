"""`ic11 hash`. Standard output holds only the answer."""

import argparse
import os
import re
import sys

from ic11.cli.terminal.streams import Status, UsageError, complain
from ic11_emulator.decoding import decode
from ic11_emulator.game.arithmetic import game_hash
from ic11_emulator.game.tables import REAGENTS, prefab_names
from ic11_emulator.program.literals import integer


def main(arguments: argparse.Namespace) -> Status:
    text = " ".join(arguments.words)
    if len(arguments.words) > 1:
        raise UsageError(f'a text with spaces needs quotes: ic11 hash "{text}"')
    if sys.platform != "win32" and not text.isprintable():
        text = decode(os.fsencode(text))  # The locale could not decode the argument.
    if arguments.text or not re.fullmatch(r"-?[0-9]+", text):
        print(game_hash(text))
        return Status.SUCCESS
    number = integer(text)
    names = [name for name in (*prefab_names(), *REAGENTS) if game_hash(name) == number]
    if not names:
        complain("error", f"no prefab or reagent in the game's tables has the hash {text}")
        complain("note", "a name from the labeller cannot be recovered; --text hashes the digits themselves")
        return Status.FAILURE
    print("\n".join(names))
    return Status.SUCCESS
