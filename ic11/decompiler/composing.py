"""Puts the C file together: the script's heading, its names as declarations, and then its routines."""

from ic11.decompiler.file_scope import FileScope
from ic11.decompiler.functions_in_c import FunctionWriter
from ic11.decompiler.page import Page
from ic11.decompiler.remarks import HEADING, Remarks
from ic11.decompiler.routines import Routine
from ic11.ir.nodes import Storage
from ic11.scripts.lifting import Lifted
from ic11.scripts.tracing import Trace


def compose(trace: Trace, lifted: Lifted, routines: list[Routine], shared: list[Storage]) -> Page:
    file = FileScope(trace, lifted, routines, shared)
    main, *others = functions = [FunctionWriter(file, routine) for routine in routines]
    owners = [line for line, _ in file.declarations] + [line for each in functions for line in each.owners]
    labels = {name for each in functions for name in (each.routine.name, *each.label_wishes.values())}
    page = Page(Remarks(trace, owners, labels))
    page.add_alone(page.remarks.take([HEADING]))
    for line, text in sorted(file.declarations, key=lambda each: each[0]):
        page.add(0, text, [line])
    for function in [*sorted(others, key=lambda each: each.routine.line), main]:
        page.separate()
        function.write(page)
    page.add_alone(page.remarks.take_the_rest())
    return page
