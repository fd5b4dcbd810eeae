"""`ic11 devices`."""

import argparse

from ic11.cli.terminal.streams import Status, complain
from ic11.reports.enumerations import find_enums, list_enums, list_members
from ic11.reports.prefabs import describe_prefab, find_prefabs, list_prefabs
from ic11_emulator.game.tables import ENUMS
from ic11_emulator.suggestions import suggest


def main(arguments: argparse.Namespace) -> Status:
    query = " ".join(arguments.words)
    return _show_enums(query) if arguments.enums else _show_prefabs(query)


def _show_enums(query: str) -> Status:
    enums = find_enums(query)
    if not enums:
        complain("error", f"the game has no enum '{query}'{suggest(query, ENUMS)}")
        complain("note", "'ic11 devices --enums' lists them all")
        return Status.FAILURE
    print("\n".join(list_members(enums[0]) if len(enums) == 1 else list_enums(enums)))
    return Status.SUCCESS


def _show_prefabs(query: str) -> Status:
    best, others, is_guess = find_prefabs(query)
    if best is None and not others:
        complain("error", f"no prefab in the game's tables matches '{query}'")
        complain("note", "try fewer words, or the prefab name that the Stationpedia (F1 in the game) shows")
        return Status.FAILURE
    if is_guess:
        complain("note", f"no prefab matches all of '{query}'; these come nearest")
    if best is not None:
        print("\n".join(describe_prefab(best)))
    if others:
        print("\n".join([*(["", "Other matches:"] if best else []), *list_prefabs(others)]))
    return Status.SUCCESS
