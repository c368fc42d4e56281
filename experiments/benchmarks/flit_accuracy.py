#!/usr/bin/env python3
"""Latency and overload throughput of the flit model beside BookSim 2's, on cases that the tests do not cover."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

from booksim import Case, run_booksim, run_torfly
from studies import BUILT_TORFLY, print_header, print_row

# Each case is at a moderate load, and comes with a load a little past its saturation.
CASES: list[tuple[Case, float]] = [
    (Case(4, 3, packet=4, load=0.35), 0.7),
    (Case(7, 2, packet=1, load=0.15), 0.35),
    (Case(6, 2, packet=16, load=0.3, vcs=4, torus_buffer=4), 0.6),
    (Case(8, 2, packet=4, load=0.45, vcs=8, torus_buffer=16), 0.8),
    (Case(8, 2, packet=8, load=0.15, pattern="bitcomp"), 0.35),
    (Case(8, 2, packet=2, load=0.12, vcs=4, pattern="shuffle"), 0.35),
    (Case(16, 1, packet=8, load=0.05, torus_buffer=2), 0.1),
    (Case(2, 0, packet=1, load=0.15), 0.35),
    (Case(2, 0, packet=16, load=0.4), 0.7),
    (Case(2, 0, packet=4, load=0.06, pattern="bad_dragon"), 0.12),
]

# One router setting or routing at a time, on networks small enough for short runs.
SPEEDUP = "internal_speedup=2.0"
VARIANTS: list[tuple[Case, float]] = [
    (Case(6, 2, packet=1, load=0.3, further=SPEEDUP), 0.9),
    (Case(6, 2, packet=4, load=0.4, further=SPEEDUP), 0.9),
    (Case(6, 2, packet=8, load=0.4, vcs=4, further="internal_speedup=3.0"), 0.95),
    (Case(6, 2, packet=8, load=0.2, torus_buffer=4, further=f"{SPEEDUP} routing_delay=0"), 0.8),
    (Case(6, 2, packet=8, load=0.25, further=f"{SPEEDUP} credit_delay=4"), 0.7),
    (Case(2, 0, packet=10, load=0.6, further=f"{SPEEDUP} routing_delay=0 credit_delay=2"), 1.0),
    (Case(6, 2, packet=8, load=0.15, torus_buffer=4, further="credit_delay=3"), 0.5),
    (Case(6, 2, packet=1, load=0.1, torus_buffer=2, further="credit_delay=6"), 0.2),
    (Case(6, 2, packet=4, load=0.2, grid="mesh", routing="xy_yx"), 0.6),
    (Case(6, 2, packet=4, load=0.15, grid="mesh", routing="romm"), 0.4),
]

# Settings that the import reports as differences.
UNMODELLED: list[tuple[Case, float]] = [
    (Case(6, 2, packet=4, load=0.3, further="vc_allocator=islip sw_allocator=islip"), 0.7),
    (Case(6, 2, packet=4, load=0.3, further="speculative=1"), 0.7),
    (Case(6, 2, packet=4, load=0.2, further="st_final_delay=2"), 0.6),
    (Case(2, 0, packet=4, load=0.3, vcs=8), 0.6),
    (Case(6, 2, packet=4, load=0.3, further="internal_speedup=1.5"), 0.8),
    (Case(6, 2, packet=4, load=0.3, vcs=4, routing="min_adapt"), 0.8),
    (Case(6, 2, packet=4, load=0.2, further="wait_for_tail_credit=1"), 0.5),
]

# Each table with a quarter of the cycles of its runs.
TABLES = {"plain": (CASES, 6000), "variants": (VARIANTS, 2000), "unmodelled": (UNMODELLED, 2000)}


def compared(ours: float | None, theirs: float | None, digits: int) -> list[str]:
    if ours is None or theirs is None:
        raise RuntimeError("a case that should be stable saturated")
    return [f"{theirs:.{digits}f}", f"{ours:.{digits}f}", f"{ours / theirs - 1:+.1%}"]


def print_table(booksim: Path, torfly: Path, cases: list[tuple[Case, float]], usual_period: int) -> None:
    print_header("Network", "Pattern", "Packet", "VCs x buffer", "Load", "BookSim latency", "torfly", "Gap",
                 "Overload", "BookSim accepted", "torfly", "Gap")
    for case, overload in cases:
        # A ring has so few packets that it needs far longer for the same precision.
        period = usual_period * (20 if case.dimensions == 1 else 1)
        latency = compared(run_torfly(torfly, case, period).latency,
                           run_booksim(booksim, case, period, wait_for_latency=True).latency, 1)
        overloaded = replace(case, load=overload)
        accepted = compared(run_torfly(torfly, overloaded, period).accepted,
                            run_booksim(booksim, overloaded, period).accepted, 3)
        network = ", ".join([case.network, *(f"`{text}`" for text in (case.routing, case.further) if text)])
        print_row(network, case.pattern, str(case.packet), f"{case.vcs} x {case.buffer}", str(case.load),
                  *latency, str(overload), *accepted)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("booksim", type=Path, help="a BookSim 2 binary, built elsewhere")
    parser.add_argument("--torfly", type=Path, default=BUILT_TORFLY)
    parser.add_argument("--table", choices=list(TABLES), action="append", help="only this table; may be repeated")
    parser.add_argument("--period", type=int, help="a quarter of the cycles of each run")
    options = parser.parse_args()

    for name in options.table or TABLES:
        cases, period = TABLES[name]
        print_table(options.booksim, options.torfly, cases, options.period or period)


if __name__ == "__main__":
    main()
