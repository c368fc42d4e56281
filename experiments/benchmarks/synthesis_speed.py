"""CPU time to build an allgather for a given network, by `breadth-first` and by TACOS: whole process, one thread."""

from __future__ import annotations

import csv
import tempfile
from pathlib import Path

from booksim import Usage, measure

# Sides, and failed links.
CASES: list[tuple[str, int]] = [("16x16", 5), ("6x7x9", 12), ("32x32", 0), ("32x32", 10)]


def rows_of(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(file.read_text().splitlines()))


def run_torfly(binary: Path, folder: Path, topology: str, failed: int, *more: str) -> tuple[Usage, dict[str, str]]:
    (folder / "case.yaml").write_text(
        f"study: collective\nmodel: analytic\ntopology: {topology}\nfaults: {{random_links: {failed}}}\n"
        "collective: {op: allgather, algorithm: breadth-first, size: 1MiB}\n")
    usage = measure([str(binary.resolve()), "run", "case.yaml", "--jobs", "1", "--no-plots", "--out", "out", *more], folder)
    return usage, rows_of(folder / "out" / "results.csv")[0]


def report(torfly: Path, tacos: Path) -> None:
    print("| Torus | Failed links | Bound | TACOS volume | torfly volume | TACOS s | torfly s | Ratio | As an edge list, s |")
    print("|---|---|---|---|---|---|---|---|---|")
    for dims, failed in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            torus = f"{{name: torus, dims: {dims}}}"
            run_torfly(torfly, folder, torus, failed, "--set", "save=links")
            links = rows_of(folder / "out" / "points" / "0" / "links.csv")
            (folder / "edges.txt").write_text(
                "".join(f"{link['from']} {link['to']}\n" for link in links if int(link["from"]) < int(link["to"])))
            ours, row = run_torfly(torfly, folder, torus, failed)
            as_graph, _ = run_torfly(torfly, folder, "{name: graph, path: edges.txt}", 0)
            theirs = measure([str(tacos.resolve()), "edges.txt"], folder)
        print(f"| {dims} | {failed} | {float(row['volume_bound']):.2f} | {float(theirs.output):.0f} "
              f"| {float(row['volume']):.2f} | {theirs.cpu_seconds:.1f} | {ours.cpu_seconds:.3f} "
              f"| {theirs.cpu_seconds / ours.cpu_seconds:,.0f} | {as_graph.cpu_seconds:.3f} |", flush=True)
