#!/usr/bin/env python3
"""Measures torfly's speed and memory, beside the peers that are given, and prints Markdown tables."""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path

import everything_speed
import flit_scale
import flit_speed
import flow_speed
import routing_speed
import sweep_speed
import synthesis_speed
from studies import BUILT_TORFLY


def parts(options: argparse.Namespace) -> dict[str, Callable[[], None] | None]:
    """A part whose peer is absent is None."""
    torfly, rounds, booksim = options.torfly, options.rounds, options.booksim
    return {
        "booksim": booksim and (lambda: flit_speed.report_booksim(torfly, booksim, flit_speed.CASES, rounds)),
        "booksim-other": booksim and (lambda: flit_speed.report_booksim(torfly, booksim, flit_speed.OTHER_CASES, rounds)),
        "cnsim": options.cnsim and (lambda: flit_speed.report_cnsim(torfly, options.cnsim, rounds)),
        "scale": lambda: flit_scale.report(torfly, rounds),
        "routings": lambda: routing_speed.report(torfly, rounds),
        "flow": lambda: flow_speed.report(torfly, options.smpirun, rounds),
        "sweeps": lambda: sweep_speed.report(torfly, rounds),
        "tacos": options.tacos and (lambda: synthesis_speed.report(torfly, options.tacos)),
        "everything": lambda: (everything_speed.report_each(torfly, 1, options.each) if options.each
                               else everything_speed.report(torfly, 1)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all")
    parser.add_argument("--torfly", type=Path, default=BUILT_TORFLY)
    for peer in ("booksim", "cnsim", "tacos"):
        parser.add_argument(f"--{peer}", type=Path, help="its binary, built elsewhere; see README.md")
    parser.add_argument("--smpirun", type=Path, default=shutil.which("smpirun"), help="with smpicc beside it; by default from PATH")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--each", metavar="PATTERN", help="under everything, a row for each case of the groups that match")
    options = parser.parse_args()
    known = parts(options)
    if unknown := set(options.parts) - set(known):
        parser.error(f"no part is called {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    for name in options.parts or known:
        print(f"\n## {name}\n", flush=True)
        if report := known[name]:
            report()
        else:
            print("Left out, because its peer was not given.")


if __name__ == "__main__":
    main()
