"""`ic11 devices`."""

import argparse

from ic11.cli.terminal.streams import Status, complain
from ic11.reports.prefabs import describe_prefab, find_prefabs, list_prefabs


def main(arguments: argparse.Namespace) -> Status:
    query = " ".join(arguments.words)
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
