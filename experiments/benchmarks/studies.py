"""Runs studies that are written as Python values, and measures the whole process."""

from __future__ import annotations

import csv
import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from booksim import Usage, measure

Study = Mapping[str, object]
Row = dict[str, str]


def grid(dims: str, name: str = "torus") -> Study:
    return {"name": name, "dims": dims}


def dragonfly(p: int) -> Study:
    """The balanced one, with 2p(2p² + 1) routers of p hosts."""
    return {"name": "dragonfly", "p": p, "a": 2 * p, "h": p}


def write_study(folder: Path, study: Study) -> str:
    """JSON is YAML. Earlier results go, because a run would reuse them."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "study.yaml").write_text(json.dumps(study))
    return "study.yaml"


def rows_of(folder: Path, usage: Usage) -> list[Row]:
    """Those of the last run. A study that failed has measured nothing."""
    results = folder / "out" / "results.csv"
    rows = list(csv.DictReader(results.read_text().splitlines())) if results.exists() else []
    if not rows or any(row["status"] not in ("ok", "saturated") for row in rows):
        raise RuntimeError(f"{(folder / 'study.yaml').read_text()[:500]}\n{usage.output[-2000:]}")
    return rows


def run_study(torfly: Path, folder: Path, study: Study,
              options: Sequence[str] = ("--jobs", "1", "--no-plots")) -> tuple[Usage, list[Row]]:
    usage = measure([str(torfly.resolve()), "run", write_study(folder, study), "--out", "out", *options], folder)
    return usage, rows_of(folder, usage)


def median_run(torfly: Path, study: Study, rounds: int) -> tuple[Usage, Row]:
    """Of a study with one point."""
    with tempfile.TemporaryDirectory() as scratch:
        runs = sorted((run_study(torfly, Path(scratch), study) for _ in range(rounds)), key=lambda run: run[0].cpu_seconds)
    usage, rows = runs[len(runs) // 2]
    return usage, rows[0]


def print_header(*columns: str) -> None:
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
