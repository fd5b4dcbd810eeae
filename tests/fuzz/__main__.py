"""The long runs: `python -m tests.fuzz`, from the top of the repository."""

import argparse
import multiprocessing
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from . import campaign, line_coverage, mutation, oracle
from .census import FEATURES, PROVEN
from .comparison import check
from .configurations import PASSES, Configuration, every_level_and_host
from .generator import generate

_FAILURES = Path(tempfile.gettempdir(), "ic11-fuzz-failures")
_REDUCED_OF_A_KIND = 5
_MUTATIONS_IN_A_BATCH = 200


def _seed_range(text: str) -> range:
    first, _, stop = text.partition(":")
    return range(int(first), int(stop) if stop else int(first) + 1)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description="Fuzz ic11. See docs/fuzzing.md.")
    commands = parser.add_subparsers(required=True)
    programs = commands.add_parser("programs", help="compare generated programs with gcc")
    mutations = commands.add_parser("mutations", help="feed damaged files to the readers")
    replay = commands.add_parser("replay", help="compare C files with gcc")
    show = commands.add_parser("show", help="print the program of a seed")
    for command, run in ((programs, _programs), (mutations, _mutations), (replay, _replay), (show, _show)):
        command.set_defaults(run=run)
    for command in (programs, mutations):
        command.add_argument("--seeds", type=_seed_range, default=range(10_000), metavar="FIRST:STOP")
        command.add_argument("--jobs", type=int, default=1, help="how many processes to use")
        command.add_argument("--failures", type=Path, default=_FAILURES, metavar="FOLDER")
    for command in (programs, show):
        command.add_argument("--tasks-or-loaders", action="store_true", help="give each program tasks or large tables")
    programs.add_argument("--exhaustive", action="store_true", help="every level and host for each program")
    programs.add_argument("--coverage", action="store_true", help="list the optimiser's and back end's unused lines")
    programs.add_argument("--sanitize", action="store_true", help="check the generator with gcc's sanitizers")
    programs.add_argument("--reduce", type=float, default=60, metavar="SECONDS", help="the time for each failure")
    mutations.add_argument("--target", choices=mutation.TARGETS, action="append", help="by default, all")
    replay.add_argument("files", type=Path, nargs="+")
    replay.add_argument("--reduce", type=float, default=0, metavar="SECONDS", help="print a failing file reduced")
    show.add_argument("seed", type=int)
    return parser


def _in_parallel(work: Callable, items: Iterable, jobs: int) -> Iterator:
    if jobs == 1:
        campaign.collect_seldom()
        yield from map(work, items)
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), campaign.collect_seldom)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(seeds: range, size: int) -> list[range]:
    return [seeds[start : start + size] for start in range(0, len(seeds), size)]


def _save(folder: Path, name: str, data: bytes) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(data)


def _save_failure(folder: Path, failure: campaign.Failure) -> None:
    _save(folder, f"{failure.seed}.c", f"// {failure.headline}\n{failure.source}".encode())


def _programs(arguments: argparse.Namespace) -> bool:
    total, start = campaign.Tally(), time.monotonic()
    work = partial(
        campaign.run_batch,
        exhaustive=arguments.exhaustive,
        coverage=arguments.coverage,
        strict=arguments.sanitize,
        tasks_or_loaders=arguments.tasks_or_loaders,
    )
    for tally in _in_parallel(work, _batches(arguments.seeds, campaign.BATCH), arguments.jobs):
        total.add(tally)
        for failure in tally.failures:
            print(failure.headline)
            _save_failure(arguments.failures, failure)
        if total.programs % 500 == 0:
            print(f"{total.programs} programs, {len(total.failures)} failures, {time.monotonic() - start:.0f} s")
    for heading, names, counts in (
        ("changed by", PASSES, total.fired),
        ("with", FEATURES, total.features),
        ("that agreed with gcc, and really had", PROVEN, total.proven),
    ):
        print(f"programs {heading}:")
        for name in dict.fromkeys((*names, *counts)):
            print(f"    {name:36}{counts[name]:8}")
    if arguments.coverage:
        print(*line_coverage.summarize(total.reached), sep="\n")
    print(
        f"{total.programs} programs, {total.compiles} compiles ({total.refusals} fairly refused), "
        f"{total.effects} effects compared, {len(total.failures)} failures, {time.monotonic() - start:.0f} s"
    )
    if arguments.reduce:
        _reduce_some(total.failures, arguments)
    return not total.failures


def _reduce_some(failures: list[campaign.Failure], arguments: argparse.Namespace) -> None:
    """One fault can fail hundreds of programs, so only the shortest few of each kind are reduced."""
    kinds: Counter[str] = Counter()
    chosen = []
    for failure in sorted(failures, key=lambda failure: len(failure.source)):
        kinds[failure.finding.kind] += 1
        if failure.configuration and kinds[failure.finding.kind] <= _REDUCED_OF_A_KIND:
            chosen.append(failure)
    for failure in _in_parallel(partial(campaign.reduce_failure, seconds=arguments.reduce), chosen, arguments.jobs):
        print(f"reduced to {len(failure.source.splitlines())} lines: {failure.headline}")
        _save_failure(arguments.failures, failure)


def _mutations(arguments: argparse.Namespace) -> bool:
    is_clean = True
    for name in arguments.target or mutation.TARGETS:
        problems, start = Counter(), time.monotonic()
        batches = _batches(arguments.seeds, _MUTATIONS_IN_A_BATCH)
        for crashes in _in_parallel(partial(mutation.run_mutations, name), batches, arguments.jobs):
            for crash in crashes:
                problems[crash.problem] += 1
                if problems[crash.problem] == 1:
                    file = f"{name}-{crash.seed}{mutation.TARGETS[name].suffix}"
                    print(f"{file}: {crash.problem}")
                    _save(arguments.failures, file, mutation.reduce_crash(crash).data)
        print(f"{name}: {len(arguments.seeds)} inputs, {problems.total()} failures, {time.monotonic() - start:.0f} s")
        is_clean &= not problems
    return is_clean


def _replay(arguments: argparse.Namespace) -> bool:
    is_clean = True
    for path in arguments.files:
        source = path.read_text(encoding="utf-8")
        try:
            (references,) = oracle.run_programs([source])
        except oracle.Undefined as error:
            print(f"{path}: gcc: {error}")
            is_clean = False
            continue
        for configuration in filter(None, (Configuration.parse(source), *every_level_and_host(source))):
            if finding := check(source, references, configuration, Counter()):
                print(f"{path}, {configuration}: {finding}")
                if arguments.reduce:
                    failure = campaign.Failure(0, source, configuration, finding)
                    print(campaign.reduce_failure(failure, arguments.reduce).source)
                is_clean = False
                break
    return is_clean


def _show(arguments: argparse.Namespace) -> bool:
    print(generate(arguments.seed, arguments.tasks_or_loaders), end="")
    return True


def main() -> int:
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    parser = _parser()
    arguments = parser.parse_args()
    if arguments.run in (_programs, _replay) and oracle.GCC is None:
        parser.error("this needs gcc on the PATH")
    return 0 if arguments.run(arguments) else 1


if __name__ == "__main__":
    sys.exit(main())
