"""What was probably meant by an operand that means nothing. Each answer is the end of a message, or empty."""

from collections.abc import Collection

from ic11_emulator.game.tables import DOTTED_ENUMS, ENUMS, REAGENTS, current_name, prefab_names
from ic11_emulator.suggestions import hint, nearest, propose, suggest


def meant_number(token: str, names: Collection[str]) -> str:
    """`names` are the script's own, and a near miss of one of them is the likeliest."""
    if own := nearest(token, names, most_edits=1):
        return propose(own)
    if token in REAGENTS or token in prefab_names():
        return propose(f'HASH("{token}")')
    if token.lower() == "nan":
        return f"; the game takes it only through a define, such as 'define unknown {token}'"
    if "." in token:
        return _meant_member(*token.split(".", 1)) or suggest(token, names)
    for enum in sorted(DOTTED_ENUMS, key=lambda each: each != "LogicType"):
        if current := current_name(enum, token):
            return propose(f"{enum}.{current}")
    return suggest(token, names)


def meant_selector(token: str, enum: str, names: Collection[str]) -> str:
    """For a place that takes a bare member of `enum`."""
    member = token.rpartition(".")[2]
    if current := current_name(enum, member):
        return propose(current) if current == member else _renamed(current)
    if enum == "LogicType" and member in ENUMS["LogicSlotType"]:
        return "; it is a property of a slot, which 'ls' reads"
    return suggest(member, sorted([*ENUMS[enum], *names])) or hint(member, ENUMS[enum])


def _meant_member(prefix: str, member: str) -> str:
    if member in ENUMS.get(prefix, ()) and prefix not in DOTTED_ENUMS:
        return f"; the game has no such spelling for a {prefix}, so write {ENUMS[prefix][member]}"
    enum = prefix if prefix in DOTTED_ENUMS else nearest(prefix, DOTTED_ENUMS)
    if enum is None:
        return ""
    current = current_name(enum, member)
    if current not in (None, member):
        return _renamed(f"{enum}.{current}")
    meant = current or nearest(member, ENUMS[enum])
    return propose(f"{enum}.{meant}") if meant else hint(member, ENUMS[enum])


def _renamed(spelling: str) -> str:
    return f"; the game has renamed it to '{spelling}'"
