"""CPU time to build an allgather for a given network, by `breadth-first` and by TACOS: whole process, one thread."""

from __future__ import annotations

import tempfile
from pathlib import Path

from studies import Study, grid, print_header, print_row, read_csv, run_study
from usage import measure

# Sides, and failed links.
CASES: list[tuple[str, int]] = [("16x16", 5), ("6x7x9", 12), ("32x32", 0), ("32x32", 10)]


def allgather(topology: Study, failed: int) -> Study:
    return {"study": "collective", "model": "analytic", "topology": topology, "faults": {"random_links": failed},
            "collective": {"op": "allgather", "algorithm": "breadth-first", "size": "1MiB"}}


def report(torfly: Path, tacos: Path) -> None:
    print_header("Torus", "Failed links", "Bound", "TACOS volume", "torfly volume", "TACOS s", "torfly s", "Ratio", "As an edge list, s")
    for dims, failed in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            study = allgather(grid(dims), failed)
            run_study(torfly, folder, {**study, "save": ["links"]})
            links = read_csv(folder / "out" / "points" / "0" / "links.csv")
            (folder / "edges.txt").write_text(
                "".join(f"{link['from']} {link['to']}\n" for link in links if int(link["from"]) < int(link["to"])))
            ours, [row] = run_study(torfly, folder, study)
            as_graph, _ = run_study(torfly, folder, allgather({"name": "graph", "path": "edges.txt"}, 0))
            theirs = measure([str(tacos.resolve()), "edges.txt"], folder)
        print_row(dims, str(failed), f"{float(row['volume_bound']):.2f}", f"{float(theirs.output):.0f}", f"{float(row['volume']):.2f}",
                  f"{theirs.cpu_seconds:.1f}", f"{ours.cpu_seconds:.3f}", f"{theirs.cpu_seconds / ours.cpu_seconds:,.0f}",
                  f"{as_graph.cpu_seconds:.3f}")
