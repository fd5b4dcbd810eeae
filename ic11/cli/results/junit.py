"""The results of `ic11 test` as the XML that CI services read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

import attrs

from ic11.cli.terminal.streams import printable


@attrs.frozen
class Outcome:
    """What became of one scenario. A `broken` one could not be run."""

    path: Path
    verdict: Literal["passed", "failed", "broken"]
    report: str
    seconds: float


def junit_report(outcomes: Sequence[Outcome]) -> str:
    """One suite, with a test case for each scenario."""
    verdicts = [outcome.verdict for outcome in outcomes]
    totals = {
        "tests": str(len(outcomes)),
        "failures": str(verdicts.count("failed")),
        "errors": str(verdicts.count("broken")),
        "time": f"{sum(outcome.seconds for outcome in outcomes):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="ic11")
    for outcome in outcomes:
        name = printable(outcome.path.as_posix())
        case = ElementTree.SubElement(suite, "testcase", classname="ic11", name=name, time=f"{outcome.seconds:.3f}")
        if outcome.verdict != "passed":
            report = printable(outcome.report)  # XML cannot hold most control characters.
            tag = "failure" if outcome.verdict == "failed" else "error"
            ElementTree.SubElement(case, tag, message=report.partition("\n")[0]).text = report
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
