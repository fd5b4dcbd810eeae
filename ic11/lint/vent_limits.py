"""Warns of a vent's pressure limit that a change of its `Mode` wipes out.

A write to `Mode` lands after the tick and then resets both limits, so a limit that was written in that tick is lost,
whichever write came first. But the game skips a write of the `Mode` that the vent already has. So a loop that writes
one `Mode` and the limit in every tick loses only the first, and draws no warning. In general, a loss passes if the
limit is sure to be set again in the next tick, or before the vent is next switched on.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ic11.diagnostics import Log, Note, quotas
from ic11.ir.nodes import ONE, ZERO, Constant, Instruction
from ic11.ir.operations import Effect, Op
from ic11.lint.knowledge import Datum
from ic11.lint.routes import Declarations, Link, Routes, Stretch, Target, Use
from ic11.lint.study import Study
from ic11_emulator.game.limits import TICK_SECONDS
from ic11_emulator.game.properties import VENT_LIMITS
from ic11_emulator.game.tables import prefab_named


class _Loss(NamedTuple):
    limit: Instruction
    change: Instruction


class _Vent(NamedTuple):
    """One vent and one of its limits, on one route."""

    mode: Datum | None = None
    """The one that it has in this tick, if that is known."""
    change: Use | None = None
    """This tick's write of a `Mode` that it may not have."""
    limit: Use | None = None
    """This tick's write of the limit."""
    loss: _Loss | None = None
    """One from an earlier tick that is not made good yet."""
    is_off: bool = False


def warn_of_reset_limits(study: Study, declarations: Declarations, log: Log) -> None:
    if not any(_find_losses(study.routes, declarations)):
        return
    for name, loss in _find_losses(study.fine_routes, declarations):
        log.warn(
            "vent-reset",
            loss.limit.span,
            f"'{name}' is lost if the vent's 'Mode' changes in this tick, since that resets both limits",
            Note("'Mode' is written here, and takes effect after the tick", loss.change.span),
            "write 'Mode', call 'yield();', and then write the limit and switch the vent on",
        )


def _find_losses(routes: Routes | None, declarations: Declarations) -> Iterator[tuple[str, _Loss]]:
    if routes is None:
        return
    writes = [use for use in routes.uses() if use.written is not None]
    changed = dict.fromkeys(use.target for use in writes if use.logic == "Mode")
    threads, steps = routes.threads(), iter(range(quotas.VENT_STEPS))
    for name in VENT_LIMITS:
        limited = dict.fromkeys(use.target for use in writes if use.logic == name)
        for vent in changed | limited:
            is_reached = all(any(each.includes(vent, declarations) for each in kind) for kind in (changed, limited))
            if is_reached and _has_limit(vent.prefab(declarations), name):
                yield from ((name, loss) for loss in _Search(vent, name, declarations).losses(threads, steps))


def _has_limit(prefab: str | None, name: str) -> bool:
    """A device that is not declared has it, or else the write would fault."""
    known = prefab_named(prefab or "")
    return prefab is None or (known is not None and (known.proxy or name in known.writable))


def _switch_of(datum: Datum | None) -> Datum | None:
    """What a vent stores for a write to `Mode` or `On`."""
    return (ONE if datum.value >= 1 else ZERO) if isinstance(datum, Constant) else datum


class _Search:
    def __init__(self, target: Target, name: str, declarations: Declarations) -> None:
        self._target, self._name, self._declarations = target, name, declarations
        self._harmful: dict[_Loss, None] = {}
        self._suffered: dict[_Loss, None] = {}
        self._mended: set[_Loss] = set()

    def losses(self, threads: list[Stretch], steps: Iterator[int]) -> list[_Loss]:
        """The first turns of all tasks share a tick. When their later turns do is not known."""
        changes = {start: list(self._first_changes(start, steps)) for start in threads}
        for start in changes:
            others = dict.fromkeys(use for other, uses in changes.items() if other is not start for use in uses)
            pending = [(start, _Vent(change=change)) for change in (None, *others)]
            seen = set(pending)
            for stretch, vent in pending:
                if next(steps, None) is None:
                    return list(self._harmful)
                fresh = dict.fromkeys(each for each in self._pass(stretch, vent) if each not in seen)
                seen.update(fresh)
                pending += fresh
        return [*self._harmful, *(loss for loss in self._suffered if loss not in self._mended)]

    def _first_changes(self, start: Stretch, steps: Iterator[int]) -> Iterator[Use]:
        found = {start: None}
        pending = [start]
        for stretch, _ in zip(pending, steps, strict=False):
            yield from (use for use in self._writes(stretch) if use.logic == "Mode")
            fresh = dict.fromkeys(link.stretch for link in stretch.links if link.stretch not in found)
            if stretch.last is None:
                found |= fresh
                pending += fresh

    def _writes(self, stretch: Stretch) -> Iterator[Use]:
        for use in stretch.uses:
            if use.written is not None and use.target.includes(self._target, self._declarations):
                yield use

    def _pass(self, stretch: Stretch, vent: _Vent) -> Iterator[tuple[Stretch, _Vent]]:
        if vent.mode in stretch.renewed:
            vent = vent._replace(mode=None)
        for use in self._writes(stretch):
            if use.logic == "Mode" and _switch_of(use.written) != vent.mode:
                vent = vent._replace(change=use)
            elif use.logic == self._name:
                vent = vent._replace(limit=use)
            elif use.logic == "On":
                vent = vent._replace(is_off=_switch_of(use.written) is ZERO)
        if (last := stretch.last) is not None and (last.op.effect is Effect.PAUSE or last.op is Op.RETURN):
            is_brief = isinstance(stretch.seconds, Constant) and stretch.seconds.value <= TICK_SECONDS
            vent = self._end_tick(vent, is_brief or last.op is Op.YIELD)
        elif last is not None:  # It may pause, or write anything.
            self._mended.update([vent.loss] if vent.loss else [])
            vent = _Vent()
        for link in stretch.links:
            if onward := self._cross(link, vent):
                yield link.stretch, onward

    def _end_tick(self, vent: _Vent, is_brief: bool) -> _Vent:
        mode, change, limit, loss, is_off = vent
        fresh = None
        if change is not None:
            mode = _switch_of(change.written)
            if limit is not None and not self._is_default(limit, mode):
                fresh = _Loss(limit.instruction, change.instruction)
                self._suffered[fresh] = None
        if loss is not None and limit is not None and fresh is None:
            self._mended.add(loss)
        elif loss is not None and not is_off:
            self._harmful[loss] = None
        if fresh is not None and not is_brief and not is_off:
            self._harmful[fresh] = None
        return _Vent(mode, loss=fresh if change or limit else loss, is_off=is_off)

    def _is_default(self, limit: Use, mode: Datum | None) -> bool:
        """Whether the reset gives the very value that was written."""
        if not isinstance(mode, Constant) or not isinstance(limit.written, Constant):
            return False
        return limit.written.value == VENT_LIMITS[self._name][int(mode.value)]

    def _cross(self, link: Link, vent: _Vent) -> _Vent | None:
        """None if the vent's `Mode` rules that way out."""
        if link.ends_wait and vent.limit and not vent.change:  # That limit was for the wait, however short it was.
            vent = self._end_tick(vent, True)
        check = link.check
        if check is None or check.read.logic != "Mode" or check.read.target != self._target:
            return vent
        mode = check.value
        if not check.is_equal:
            if mode not in (ZERO, ONE):
                return None if mode == vent.mode else vent
            mode = ONE if mode is ZERO else ZERO
        if isinstance(mode, Constant) and isinstance(vent.mode, Constant) and mode is not vent.mode:
            return None
        is_skipped = vent.change is not None and _switch_of(vent.change.written) == mode
        return vent._replace(mode=mode, change=None if is_skipped else vent.change)
