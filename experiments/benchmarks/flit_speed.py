"""Cycles a CPU second of the flit model, BookSim 2 and CNSim: whole process, one thread, in alternating rounds."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from pathlib import Path

from booksim import Case, Run, run_booksim, run_torfly
from cnsim import run_cnsim, supports
from studies import print_header, print_row
from usage import most_megabytes

# Each case with a quarter of the cycles that both simulators run: several seconds of BookSim.
CASES: list[tuple[Case, int]] = [
    (Case(16, 2, packet=8, load=0.04), 10000),
    (Case(16, 2, packet=8, load=0.15), 4000),
    (Case(16, 2, packet=64, load=0.10), 6000),
    (Case(16, 2, packet=1, load=0.10), 3000),
    (Case(16, 3, packet=8, load=0.14), 250),
    (Case(4, 0, packet=8, load=0.1), 1500),
    (Case(4, 0, packet=8, load=0.5), 500),
]
# The kernel was not tuned on these.
OTHER_CASES: list[tuple[Case, int]] = [
    (Case(8, 2, packet=4, load=0.3, vcs=4), 8000),
    (Case(12, 2, packet=16, load=0.15, vcs=8, grid="mesh"), 3000),
    (Case(6, 3, packet=2, load=0.2, vcs=6), 1500),
    (Case(32, 2, packet=20, load=0.03, pattern="tornado"), 1500),
    (Case(3, 0, packet=4, load=0.3, vcs=3, routing="ugal"), 1500),
]


def median_speed(runs: list[Run]) -> float:
    return statistics.median(run.cycles_per_second for run in runs)


def compare(torfly: Path, peer: str, run_peer: Callable[[Case, int], Run], cases: list[tuple[Case, int]], rounds: int) -> None:
    print_header("Network", "Packet", "Load", "Cycles", f"{peer} cycles/s", "torfly cycles/s", "Ratio", f"{peer} MB", "torfly MB")
    ratios: list[float] = []
    for case, period in cases:
        theirs: list[Run] = []
        ours: list[Run] = []
        for _ in range(rounds):
            theirs.append(run_peer(case, period))
            ours.append(run_torfly(torfly, case, period))
        if abs(ours[0].accepted / theirs[0].accepted - 1) > 0.05:
            raise RuntimeError(f"{case} is not the same work: accepted {ours[0].accepted} and {theirs[0].accepted}")
        ratios.append(median_speed(ours) / median_speed(theirs))
        print_row(case.network, str(case.packet), str(case.load), f"{4 * period:,}",
                  *(f"{median_speed(runs):,.0f}" for runs in (theirs, ours)), f"{ratios[-1]:.1f}",
                  *(f"{most_megabytes(run.usage for run in runs):.0f}" for runs in (theirs, ours)))
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}, least {min(ratios):.1f}")


def report_booksim(torfly: Path, booksim: Path, cases: list[tuple[Case, int]], rounds: int) -> None:
    compare(torfly, "BookSim", lambda case, period: run_booksim(booksim, case, period), cases, rounds)


def report_cnsim(torfly: Path, cnsim: Path, rounds: int) -> None:
    cases = [(case, 3 * period) for case, period in CASES if supports(case)]
    compare(torfly, "CNSim", lambda case, period: run_cnsim(cnsim, case, period), cases, rounds)
