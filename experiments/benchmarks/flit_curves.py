#!/usr/bin/env python3
"""Draws torfly's latency curves over those stored from BookSim 2, and prints the gaps."""

from __future__ import annotations

import argparse
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from booksim import Case, run_torfly
from studies import BUILT_TORFLY, print_header, print_row, read_csv

HERE = Path(__file__).parent
COLOURS = ["#0072b2", "#d55e00", "#009e73"]
VIA_GROUP = ["--set", "routing.via=group"]


@dataclass(frozen=True)
class Point:
    load: float
    accepted: float
    latency: float | None


Curves = dict[Case, list[Point]]


def stored_curves() -> Curves:
    curves: Curves = {}
    for row in read_csv(HERE / "booksim_curves.csv"):
        case = Case(int(row["side"]), int(row["dimensions"]), packet=8, load=0, vcs=int(row["vcs"]),
                    pattern=row["pattern"], routing=row["routing"])
        curves.setdefault(case, []).append(
            Point(float(row["load"]), float(row["accepted"]), float(row["latency"]) if row["latency"] else None))
    return curves


def simulate(torfly: Path, case: Case, loads: Sequence[float], options: Sequence[str] = ()) -> list[Point]:
    """The windows are of the order of the stored ones, because results near saturation depend on their length."""
    period = 2500 if case.side == 4 else 7500
    runs = [run_torfly(torfly, replace(case, load=load), period, options) for load in loads]
    return [Point(load, run.accepted, run.latency) for load, run in zip(loads, runs)]


def saturation(curve: list[Point]) -> float:
    return max(point.accepted for point in curve)


def widest_gap(ours: list[Point], theirs: list[Point]) -> float:
    gaps: list[float] = []
    for our, their in zip(ours, theirs):
        if their.load >= 0.8 * saturation(theirs):
            continue
        if our.latency is None or their.latency is None:
            raise RuntimeError(f"a curve saturated at load {their.load}")
        gaps.append(our.latency / their.latency - 1)
    return max(gaps, key=abs)


def with_loads_between(curve: list[Point]) -> list[float]:
    loads = [point.load for point in curve]
    return sorted({*loads, *(round(low + (high - low) * step / 3, 6)
                             for low, high in zip(loads, loads[1:]) for step in (1, 2))})


def data_block(curve: list[Point]) -> str:
    return "".join(f"{point.load} {point.latency}\n" for point in curve if point.latency is not None) + "e\n"


def panel(network: str, ours: Curves, theirs: Curves) -> str:
    cases = [case for case in theirs if case.network == network]
    top = max(point.latency or 0 for case in cases for point in theirs[case])
    plots = ", ".join(f"'-' with lines lw 2 lc rgb '{colour}' title '{case.routing}, {case.pattern}, {case.vcs} VCs', "
                      f"'-' with points pt 6 ps 0.9 lw 1.5 lc rgb '{colour}' notitle"
                      for case, colour in zip(cases, COLOURS))
    return (f"set title '{network}'\nset yrange [0:{1.15 * top}]\nplot {plots}\n"
            + "".join(data_block(ours[case]) + data_block(theirs[case]) for case in cases))


def draw(figure: Path, ours: Curves, theirs: Curves) -> None:
    networks = list(dict.fromkeys(case.network for case in theirs))
    script = ("set terminal svg size 1080,480 font 'sans,13' noenhanced background 'white'\n"
              f"set multiplot layout 1,{len(networks)} title 'Lines: torfly. Circles: BookSim 2'\n"
              "set xlabel 'Offered load (flits a host and cycle)'\nset ylabel 'Mean latency (cycles)'\n"
              "set xrange [0:0.6]\nset grid lc rgb '#dddddd' lt 1\nset key below vertical Left reverse maxcols 1 height 1\n"
              + "".join(panel(network, ours, theirs) for network in networks) + "unset multiplot\n")
    figure.write_text(subprocess.run(["gnuplot"], input=script, stdout=subprocess.PIPE, text=True, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torfly", type=Path, default=BUILT_TORFLY)
    parser.add_argument("--figure", type=Path, default=HERE / "curves.svg")
    options = parser.parse_args()

    theirs = stored_curves()
    ours: Curves = {}
    print_header("Network", "Routing", "Pattern", "VCs", "Widest latency gap", "BookSim saturation", "torfly", "Gap",
                 "Widest gap with `via: group`")
    for case, curve in theirs.items():
        loads = [point.load for point in curve]
        ours[case] = simulate(options.torfly, case, with_loads_between(curve))
        alike = [point for point in ours[case] if point.load in loads]
        via_group = (f"{widest_gap(simulate(options.torfly, case, loads, VIA_GROUP), curve):+.1%}"
                     if case.routing == "ugal" else "")
        print_row(case.network, str(case.routing), case.pattern, str(case.vcs), f"{widest_gap(alike, curve):+.1%}",
                  f"{saturation(curve):.3f}", f"{saturation(alike):.3f}", f"{saturation(alike) / saturation(curve) - 1:+.1%}", via_group)
    draw(options.figure, ours, theirs)


if __name__ == "__main__":
    main()
