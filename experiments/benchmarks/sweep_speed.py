"""What a sweep costs beyond its points' own work, what a second job gains, and what `load: auto` saves."""

from __future__ import annotations

import statistics
import tempfile
import time
from pathlib import Path

from studies import Row, Study, dragonfly, grid, print_header, print_row, run_study


def seeds(count: int) -> Study:
    return {"seed": {"from": 1, "to": count, "step": 1}}


def collective(dims: str, model: str, algorithm: str, size: str) -> Study:
    return {"study": "collective", "topology": grid(dims), "model": model,
            "collective": {"op": "alltoall", "algorithm": algorithm, "size": size}}


PARALLEL: dict[str, Study] = {
    "Traffic": {"study": "traffic", "topology": grid("16x16"), "traffic": {"load": 0.15, "warmup": 2000, "cycles": 18000}},
    "Collective, analytic": collective("24x24", "analytic", "direct", "1KiB"),
    "Collective, flow": collective("12x12", "flow", "pairwise", "64KiB"),
    "Collective, flit": collective("12x12", "flit", "pairwise", "1KiB"),
    "Program, flow": {"study": "program", "topology": grid("16x16"), "program": {"name": "halo", "size": "4KiB", "iterations": 30}},
    "Link loads": {"study": "link-load", "topology": grid("32x32"), "routing": "valiant", "traffic": {"pattern": "permutation"}},
    "Placement search": {"study": "placement", "topology": grid("12x12"), "processors": {"name": "search", "count": 30, "effort": 0.1}},
}

TRIVIAL: dict[str, Study] = {
    **{f"Collective, {model}": collective("2x2", model, "direct", "16B") for model in ("analytic", "flow", "flit")},
    "Traffic": {"study": "traffic", "topology": grid("2x2"), "traffic": {"load": 0.1, "warmup": 100, "cycles": 100}},
    "Program, flow": {"study": "program", "topology": grid("2x2"), "program": {"name": "ping-pong", "size": "16B"}},
    "Link loads": {"study": "link-load", "topology": grid("2x2"), "save": []},
}

CURVES: list[tuple[str, Study, str, str]] = [
    ("16x16 torus", grid("16x16"), "dor", "uniform"),
    ("8x8 torus", grid("8x8"), "dor", "uniform"),
    ("8x8 torus", grid("8x8"), "dor", "tornado"),
    ("6x6 torus", grid("6x6"), "dor", "hotspot"),
    ("8x8 mesh", grid("8x8", "mesh"), "dor", "transpose"),
    ("4x4x4 torus", grid("4x4x4"), "min-adaptive", "bit-complement"),
    ("dragonfly, 72 hosts", dragonfly(2), "minimal", "uniform"),
    ("dragonfly, 72 hosts", dragonfly(2), "ugal-l", "next-group"),
]


def wall_seconds(torfly: Path, folder: Path, study: Study, jobs: int) -> float:
    start = time.perf_counter()
    run_study(torfly, folder, study, ["--jobs", str(jobs), "--no-plots"])
    return time.perf_counter() - start


def report_jobs(torfly: Path, rounds: int, folder: Path) -> None:
    print_header("16 points of", "One job, s", "Two jobs, s", "Ratio")
    for name, study in PARALLEL.items():
        pairs = [[wall_seconds(torfly, folder, {**study, "sweep": seeds(16)}, jobs) for jobs in (1, 2)] for _ in range(rounds)]
        one, two = (statistics.median(pair[i] for pair in pairs) for i in (0, 1))
        print_row(name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}")


def report_overhead(torfly: Path, rounds: int, folder: Path) -> None:
    """The difference between two lengths of sweep leaves out what a run pays once."""
    few, many = 20, 420

    def milliseconds_a_point(study: Study, options: list[str]) -> str:
        def cpu_seconds(points: int) -> float:
            sweep = {"link.latency": {"from": "1ns", "to": f"{points}ns", "step": "1ns"}}
            return run_study(torfly, folder, {**study, "sweep": sweep}, ["--jobs", "1", *options])[0].cpu_seconds

        return f"{statistics.median(cpu_seconds(many) - cpu_seconds(few) for _ in range(rounds)) * 1000 / (many - few):.1f}"

    print_header("A trivial point of", "CPU ms", "With figures")
    for name, study in TRIVIAL.items():
        print_row(name, milliseconds_a_point(study, ["--no-plots"]), milliseconds_a_point(study, []))


def cycles_of(rows: list[Row]) -> int:
    return sum(int(row["cycles"]) for row in rows)


def report_auto(torfly: Path, folder: Path) -> None:
    """The sweep is given the range that suits it: even steps up to 5% past saturation. Runs of the usual length
    at 2% to either side of the saturation found then check it. "Unchecked" is `traffic.windows: short`."""
    print_header("Network", "Routing", "Pattern", "Saturation", "At -2%", "At +2%", "Points", "Cycles", "Cycles of the sweep",
                 "Share", "Share of CPU time", "Unchecked: saturation", "Unchecked: share")
    for network, topology, routing, pattern in CURVES:
        study: Study = {"study": "traffic", "topology": topology, "routing": routing, "traffic": {"pattern": pattern}}
        usage, curve = run_study(torfly, folder, study)
        saturation = float(curve[0]["saturation"])

        def at(shares: list[float]) -> Study:
            return {**study, "sweep": {"traffic.load": [round(share * saturation, 5) for share in shares]}}

        sweep_usage, sweep = run_study(torfly, folder, at([1.05 * step / 20 for step in range(1, 21)]))
        unchecked = run_study(torfly, folder, {**study, "traffic": {"pattern": pattern, "windows": "short"}})[1]
        below, above = run_study(torfly, folder, at([0.98, 1.02]))[1]
        print_row(network, f"`{routing}`", f"`{pattern}`", f"{saturation}", below["status"], above["status"], str(len(curve)),
                  f"{cycles_of(curve):,}", f"{cycles_of(sweep):,}", f"{cycles_of(curve) / cycles_of(sweep):.2f}",
                  f"{usage.cpu_seconds / sweep_usage.cpu_seconds:.2f}",
                  f"{float(unchecked[0]['saturation']) / saturation - 1:+.1%}", f"{cycles_of(unchecked) / cycles_of(sweep):.2f}")


def report(torfly: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        report_jobs(torfly, rounds, Path(scratch))
        print()
        report_overhead(torfly, rounds, Path(scratch))
        print()
        report_auto(torfly, Path(scratch))
