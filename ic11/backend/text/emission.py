"""Spells the lines as text. Aliases and the names of logic types are kept for as long as the program fits."""

import re
from collections.abc import Iterator
from typing import NamedTuple, get_args

from ic11.backend.machine.code import Device, Label, Line, Operand, Packed
from ic11.backend.text.linear import Listing
from ic11.backend.text.names import Namer
from ic11.backend.text.numerals import spell_number
from ic11.diagnostics import CompileError, Span
from ic11.ir.assembly import fill, parse_line
from ic11.ir.nodes import Program, Setting
from ic11.ir.selectors import name_of
from ic11.options import Options
from ic11_emulator.game.editor import measure
from ic11_emulator.game.limits import MACHINE_PIN_COUNT, MAX_COLUMNS
from ic11_emulator.program.probes import Probe, ProbeKind

_PROBES: dict[str, ProbeKind] = {kind: kind for kind in get_args(ProbeKind)}
_ORDERINGS = re.compile(r"([sb](?:eq|ne|lt|le|gt|ge))(al)?")
_SAFE_IN_HASH = re.compile(r"[ !$-~]+")
"""Printable ASCII but for `"` and `#`, which would end the text and the line."""


class Text(NamedTuple):
    lines: list[str]
    spans: list[Span | None]
    probes: dict[int, Probe]
    numbers: list[int]
    """The number of each line of the listing, and of its end."""

    def fits(self, options: Options) -> bool:
        size = measure("\n".join(self.lines))
        return size.lines <= options.max_lines and size.bytes <= options.max_bytes and size.longest <= MAX_COLUMNS


def emit(listing: Listing, program: Program, options: Options) -> Text:
    """The most readable text that fits, or else the smallest."""
    pins = sorted(program.pin_names) if options.device_aliases else []
    pins = [pin for pin in pins if program.host == "housing" or pin < MACHINE_PIN_COUNT]
    for count in range(len(pins), -1, -1):
        for keeps_names in (True, False):
            if count and len(listing.lines) + count > options.max_lines:
                continue
            text = _Speller(listing, program, options, pins[:count], keeps_names).text()
            if text.fits(options):
                return text
    return text


class _Speller:
    def __init__(
        self, listing: Listing, program: Program, options: Options, pins: list[int], keeps_names: bool
    ) -> None:
        self.listing, self.keeps_names = listing, keeps_names
        self.hash_texts = {} if options.compute_hashes else program.hash_texts
        namer = Namer(listing.asm_names)
        self.settings = {setting: namer.claim(setting.name) for setting in program.settings}
        self.aliases = {float(pin): namer.claim(program.pin_names[pin]) for pin in pins}
        self.labels: dict[int, str] = {}
        if options.emit_labels:
            mentioned = [operand for line in listing.lines for operand in line.operands if isinstance(operand, Label)]
            functions = {position: label.name for label, position in listing.positions.items() if label.name}
            for number, position in enumerate(sorted({listing.positions[label] for label in mentioned}), start=1):
                self.labels[position] = namer.claim(functions.get(position, f"L{number}"))
        self.header = list(self.header_lines())

    def header_lines(self) -> Iterator[tuple[str, Span | None]]:
        for setting, name in self.settings.items():
            default = spell_number(setting.default)
            if default is None:
                raise CompileError.at(
                    setting.span, f"IC10 has no way to write the value of the setting '{setting.name}'"
                )
            yield f"define {name} {default}", setting.span
        for pin, name in self.aliases.items():
            yield f"alias {name} d{pin:.0f}", None
        if not (self.settings or self.aliases or 0 in self.labels):
            lines, positions = self.listing.lines, self.listing.positions
            targets = [lines[index].operands[-1] for index in self.listing.pausing]
            if lines and "sleep" in (lines[0].mnemonic, *(parse_line(text).mnemonic for text in lines[0].block)):
                yield "# no sleep on line 0", None
            elif any(isinstance(target, Label) and positions[target] == 0 for target in targets):
                yield "# line 0 has no negative", None

    def text(self) -> Text:
        text = Text([line for line, _ in self.header], [span for _, span in self.header], {}, [])
        for index, line in enumerate([*self.listing.lines, None]):
            if index in self.labels:
                text.lines.append(f"{self.labels[index]}:")
                text.spans.append(None)
            text.numbers.append(len(text.lines))
            if line is None:
                break
            if kind := _PROBES.get(line.mnemonic):
                operands = tuple(self.operand(operand, "value", plainly=True) for operand in line.operands)
                text.probes[len(text.lines)] = Probe(kind, line.text or "", operands)
                spelt = f"# {line.text if kind == 'mark' else kind}"
            else:
                spelt = self.line(line, index in self.listing.pausing, plainly=False)
                if len(spelt) > MAX_COLUMNS:
                    spelt = self.line(line, index in self.listing.pausing, plainly=True)
            text.lines.append(spelt)
            text.spans.append(line.span)
        return text

    def line(self, line: Line, pauses: bool, plainly: bool) -> str:
        if line.text is not None:
            return fill(line.text, lambda number: self.operand(line.operands[number], "value", plainly))
        line = _shortest_form(line)
        words = [self.operand(operand, kind, plainly) for operand, kind in zip(line.operands, line.kinds, strict=True)]
        if pauses:
            words[-1] = f"-{words[-1]}"
        return " ".join([line.mnemonic, *words])

    def operand(self, operand: Operand, kind: str, plainly: bool) -> str:
        match operand:
            case float():
                name = None if plainly else self.name(operand, kind)
                return name or spell_number(operand, self.listing.asm_names) or "nan"
            case Label():
                position = self.listing.positions[operand]
                return self.labels.get(position) or str(position + len(self.header))
            case Packed(labels, width):
                numbers = [self.listing.positions[label] + len(self.header) for label in labels]
                assert max(numbers) < 1 << width
                return str(sum(number << index * width for index, number in enumerate(numbers)))
            case Setting():
                return self.settings[operand]
            case Device(selector, is_id, connection):
                if selector is None:
                    device = "db"
                elif isinstance(selector, float) and selector in self.aliases and not (is_id or plainly):
                    device = self.aliases[selector]
                else:
                    device = "d" * (not is_id) + self.operand(selector, "int", plainly=True)
                return device if connection is None else f"{device}:{connection}"
        return str(operand)

    def name(self, number: float, kind: str) -> str | None:
        if name := name_of(kind, number):
            return name if self.keeps_names and name not in self.listing.asm_names else None
        text = self.hash_texts.get(int(number), "") if number % 1 == 0 and kind in ("int", "value") else ""
        return f'HASH("{text}")' if _SAFE_IN_HASH.fullmatch(text) else None


def _shortest_form(line: Line) -> Line:
    match line.mnemonic, line.operands:
        case "add", (target, x, float(step)) if step < 0:
            return Line("sub", (target, x, -step))
        case "bne", (x, y, target) if x == y:
            return Line("bnan", (x, target))
    if form := _ORDERINGS.fullmatch(line.mnemonic):
        bound = 2 if line.mnemonic[0] == "s" else 1
        if line.operands[bound] == 0:
            return Line(f"{form[1]}z{form[2] or ''}", line.operands[:bound] + line.operands[bound + 1 :])
    return line
