"""Scripts in the forms in which players keep them."""

from pathlib import Path
from typing import TYPE_CHECKING

from ic11.diagnostics import CompileError, Diagnostic, Source, Span
from ic11_emulator.game.editor import pasted_lines
from ic11_emulator.game.faults import Fault
from ic11_emulator.program.loader import load

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

ASSEMBLY_SUFFIXES = (".ic10", ".ic", ".mips", ".mip")
C_SUFFIXES = (".c", ".h")
LIBRARY_FILE = "instruction.xml"


def script_in(source: Source) -> Source | None:
    """The IC10 in a file, or None if the file is to be taken for C. Where the suffix does not tell, the text does."""
    suffix = Path(source.name).suffix.lower()
    if suffix in ASSEMBLY_SUFFIXES:
        return source
    if suffix in C_SUFFIXES:
        return None
    if suffix == ".xml" or source.text.lstrip().startswith(("<?xml", "<InstructionData")):
        return _library_script(source)
    from ic11.syntax.mistakes import recognise_ic10  # An IC10 file has no other use for the front end.

    return source if recognise_ic10(pasted(source)) else None


def pasted(script: Source) -> Source:
    """What the game's editor keeps of it. Lines keep their numbers."""
    return Source(script.name, "\n".join(pasted_lines(script.text)))


def xml_root(source: Source) -> "Element":
    """One of the game's small XML files. Only a DOCTYPE could declare entities."""
    from xml.etree import ElementTree  # A plain compile has no use for it.

    if "<!DOCTYPE" in source.text:
        raise CompileError.at(None, f"'{source.name}' has a DOCTYPE, which no file of the game's has")
    try:
        return ElementTree.fromstring(source.text.strip())
    except ElementTree.ParseError as error:
        raise CompileError.at(None, f"'{source.name}' is not valid XML: {error}") from None


def loadable(script: Source) -> Source:
    """The script as it is pasted. Raises `CompileError` if the chip would not load that."""
    script = pasted(script)
    program = load(script.text)
    if program.error:
        raise CompileError([load_error(script, len(program.statements), program.error)])
    return script


def load_error(script: Source, line: int, fault: Fault) -> Diagnostic:
    return Diagnostic("error", f"the chip would not load this line: {fault}", line_span(script, line))


def count_instructions(text: str) -> int:
    return sum(each.mnemonic not in ("", "alias", "define") for each in load(text).statements)


def line_span(source: Source, line: int) -> Span:
    """The code of a line, which counts from 0."""
    text = source.line_text(line + 1)
    code = text.partition("#")[0].rstrip() or text
    start = source.line_start(line + 1)
    return Span(source, start + len(code) - len(code.lstrip()), start + len(code))


def _library_script(source: Source) -> Source:
    """Its lines count from the start of the script, as in the game."""
    text = xml_root(source).findtext("Instructions")
    if text is None:
        raise CompileError.at(None, f"'{source.name}' has no <Instructions>, so it is no script of the game's library")
    return Source(source.name, text)
