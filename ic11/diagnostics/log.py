"""Collects the diagnostics of one compile."""

from collections.abc import Collection

from ic11.diagnostics import quotas
from ic11.diagnostics.diagnostic import CompileError, Diagnostic, Note, as_notes
from ic11.diagnostics.source import Source, Span

WARNINGS = {
    "absent-id": "with `--save`, a reference id that no device of the base has",
    "absent-name": "with `--save`, a name that no device of that prefab has in the base",
    "absent-prefab": "with `--save`, a batch of a prefab that the base lacks",
    "analyzer-off": "a pipe analyzer that is read and never switched on, so that it gives -1",
    "asm-jump": "a jump out of an `asm`, which the compiler cannot follow",
    "assignment-in-condition": "`=` in a condition, where `==` was probably meant",
    "builtin-differs": "`round` or `rand` used with C's header, although the chip's behave differently",
    "chained-comparison": "`a < b < c`, which compares the 0 or 1 of `a < b` with `c`",
    "decimal-comma": "a comma between digits, which C reads as two values and IC10 skips",
    "directive": "a `#warning` line, or text after the end of a directive",
    "division-by-zero": "an integer divided by the constant 0",
    "editor-limit": "in IC10, lines, bytes or characters that the game's editor would refuse, cut off or delete",
    "empty-body": "a `;` right after the condition of an `if`, which is then its whole body",
    "field-range": "a constant too wide for its bits in a macro of `<ic11/sorter.h>` or another header for a stack",
    "former-name": "a logic type that the game has renamed",
    "hash-mismatch": "a hash compared with what can never equal it, such as a negative one with an unsigned field",
    "hidden-property": "in IC10, a label, alias or define that hides the property or mode of the same name",
    "hidden-variable": "a property's or a mode's name that is also an integer variable, which it hides there",
    "ignored-connection": "`network` on a pin or `db` of a chip in a machine, where the game ignores the connection",
    "index-range": "a constant index outside its array",
    "infinite-literal": "a number too large for `num`, which becomes infinity",
    "integer-division": "a quotient such as `1 / 2` that drops its fraction and is then used as a `num`",
    "long-round": "a round that may pass a tick's 128 lines: a script's, that of all tasks, or one made slower to fit",
    "lost-return": "in IC10, a call that overwrites the `ra` by which its own subroutine returns",
    "macro-redefined": "a macro defined again with a different body",
    "missing-pin": "a pin that the host lacks, such as `d2` of a machine",
    "missing-property": "a property that the declared prefab lacks or cannot write",
    "missing-return": "a function with a result that can reach its end",
    "named-count": "`count` on a named group, for which the game ignores the name",
    "nan-define": "in IC10, a `define` whose value is no number, and so becomes NaN",
    "no-effect": "a statement that only compares, or only names a function",
    "no-wrap": "a conversion such as `(char)300`, which wraps on a PC but keeps its value here",
    "no-yield": "an endless loop without `yield` or `sleep`",
    "overlap": "a `memcpy` between constant places that overlap, which needs `memmove`",
    "reinterpretation": "a pointer cast, union or `memcpy` that counts on bytes, where the chip has cells",
    "relative-label": "in IC10, a relative branch such as `breq` or `jr` whose distance is a label",
    "same-tick": "a write to `On` or the like that is read back or repeated before the game applies it",
    "shared-layout": "a shared struct that two chips of a project lay out differently",
    "shared-overlap": "a shared variable whose cells or channels may also be used for something else",
    "starvation": "a loop that can go round without a pause in a program with tasks, and so stop the others",
    "stray-jump": "in IC10, a relative jump to a line that the script does not have",
    "truncation": "a constant or a shift count too large for an unsigned type, an exact type or a bit-field",
    "uninitialized": "a variable or a register that is read before it is set",
    "unknown-instruction": "an instruction in an `asm` that the game's tables lack",
    "unknown-prefab": "a prefab or reagent name that the game's tables lack, or a hashed name that is nearly an item's",
    "unused-label": "a label that no `goto` names, such as a misspelt `default`",
    "unused-variable": "a local variable that is never mentioned again",
    "unwritten-member": "a shared member that is read, and that no chip of the project writes",
    "vent-reset": "a vent's pressure limit written in the tick of a change of `Mode`, which resets it",
}
"""Each warning's name, and what it reports. All are on by default."""


class Log:
    """Keeps each diagnostic once. A stage reports what it can, and `check` ends the compile before the next."""

    def __init__(
        self, disabled: Collection[str] = (), warnings_are_errors: bool = False, *, stops_early: bool = True
    ) -> None:
        self._stops_early = stops_early
        self._disabled = disabled
        self._warnings_are_errors = warnings_are_errors
        self._found: dict[tuple[object, ...], Diagnostic] = {}
        self.error_count = 0

    def error(self, span: Span | None, message: str, *notes: Note | str) -> None:
        self.add(Diagnostic("error", message, span, as_notes(notes)))

    def warn(self, name: str, span: Span | None, message: str, *notes: Note | str) -> None:
        assert name in WARNINGS, name
        if name not in self._disabled:
            self.add(Diagnostic("warning", message, span, as_notes(notes), name))

    def add(self, diagnostic: Diagnostic) -> None:
        """Record a diagnostic. Raises `CompileError` once there are too many errors to be worth reading."""
        span = diagnostic.span
        key = (diagnostic.message, span and (span.source.name, span.start))
        if key in self._found:
            return
        if diagnostic.severity == "error":
            if self._stops_early and self.error_count == quotas.ERRORS:
                raise CompileError([*self.diagnostics, Diagnostic("error", "too many errors; stopping here")])
            self.error_count += 1
        self._found[key] = diagnostic

    def absorb(self, error: CompileError) -> None:
        """Record an error that abandoned one construct, so that the next can be looked at."""
        for diagnostic in error.diagnostics:
            self.add(diagnostic)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Everything so far, in the order of the source."""
        files: dict[Source, int] = {}

        def position(diagnostic: Diagnostic) -> list[float]:
            span = diagnostic.span
            if span is None:
                return [float("inf")]
            offsets = [span.start]
            while span.source.included_from is not None:
                span = span.source.included_from
                offsets.append(span.start)
            return [files.setdefault(span.source, len(files)), *reversed(offsets)]

        return sorted(self._found.values(), key=position)

    def check(self) -> None:
        if self.error_count:
            raise CompileError(self.diagnostics)

    def finish(self) -> list[Diagnostic]:
        """The warnings of a compile that succeeded."""
        self.check()
        if self._warnings_are_errors and self._found:
            raise CompileError(warning._replace(severity="error") for warning in self.diagnostics)
        return self.diagnostics
