"""What the flit model's time follows: the network's size, idle time, and the length of worms."""

from __future__ import annotations

from pathlib import Path

from studies import Study, grid, median_run, print_header, print_row


def report_sizes(torfly: Path, rounds: int) -> None:
    """The first three loads fill the links equally. A run that had not warmed up would end before it had drained."""
    print_header("Torus", "Load", "Cycles", "Million flit-hops", "CPU s", "ns a flit-hop", "MB")
    for dims, load, cycles in [("16x16x16", 0.1, 8000), ("32x32x32", 0.05, 1500), ("64x64x64", 0.025, 600),
                               ("16x16x16", 1e-6, 100_000_000), ("64x64x64", 1e-8, 100_000_000)]:
        traffic = {"load": load, "warmup": 500, "cycles": cycles - 500}
        study: Study = {"study": "traffic", "topology": grid(dims), "traffic": traffic}
        usage, row = median_run(torfly, study, 1 if dims == "64x64x64" else rounds)
        hops = float(row["flit_hops"])
        print_row(dims, f"{load:g}", f"{int(row['cycles']):,}", f"{hops / 1e6:,.0f}", f"{usage.cpu_seconds:.2f}",
                  f"{usage.cpu_seconds / hops * 1e9:.0f}", f"{usage.peak_megabytes:.0f}")


def report_long_worms(torfly: Path, rounds: int) -> None:
    print_header("Schedule", "Exclusive", "1 KiB, CPU s", "1 MiB, CPU s", "Ratio")
    for dims, op, algorithm in [("125x125", "broadcast", "knight"), ("16x16", "allgather", "ring"),
                                ("12x12x12", "allgather", "breadth-first"), ("8x8", "alltoall", "pairwise")]:
        (short, _), (long, row) = (
            median_run(torfly, {"study": "collective", "model": "flit", "topology": grid(dims),
                                "collective": {"op": op, "algorithm": algorithm, "size": size}}, rounds)
            for size in ("1KiB", "1MiB"))
        print_row(f"`{algorithm}` {op}, {dims}", row["exclusive"], f"{short.cpu_seconds:.2f}", f"{long.cpu_seconds:.2f}",
                  f"{long.cpu_seconds / short.cpu_seconds:.1f}")


def report(torfly: Path, rounds: int) -> None:
    report_sizes(torfly, rounds)
    print()
    report_long_worms(torfly, rounds)
