"""Runs studies that are written as Python values, and measures the whole process."""

from __future__ import annotations

import csv
import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from usage import Usage, measure

Study = Mapping[str, object]
Row = dict[str, str]

BUILT_TORFLY = Path(__file__).resolve().parents[2] / "build" / "torfly"
ONE_JOB_NO_PLOTS = ("--jobs", "1", "--no-plots")


def grid(dims: str, name: str = "torus") -> Study:
    return {"name": name, "dims": dims}


def dragonfly(p: int) -> Study:
    """The balanced one, with 2p(2p² + 1) routers of p hosts."""
    return {"name": "dragonfly", "p": p, "a": 2 * p, "h": p}


def write_study(folder: Path, study: Study | str) -> str:
    """Text is written as it is, and JSON is YAML too. Earlier results go, because a run would reuse them."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "study.yaml").write_text(study if isinstance(study, str) else json.dumps(study))
    return "study.yaml"


def read_csv(file: Path) -> list[Row]:
    return list(csv.DictReader(file.read_text().splitlines()))


def rows_of(folder: Path, usage: Usage) -> list[Row]:
    """Those of the last run. A study that failed has measured nothing."""
    results = folder / "out" / "results.csv"
    rows = read_csv(results) if results.exists() else []
    if not rows or any(row["status"] not in ("ok", "saturated") for row in rows):
        raise RuntimeError(f"{(folder / 'study.yaml').read_text()[:500]}\n{usage.output[-2000:]}")
    return rows


def run_study(torfly: Path, folder: Path, study: Study | str,
              options: Sequence[str] = ONE_JOB_NO_PLOTS) -> tuple[Usage, list[Row]]:
    usage = measure([str(torfly.resolve()), "run", write_study(folder, study), "--out", "out", *options], folder)
    return usage, rows_of(folder, usage)


def median_run(torfly: Path, study: Study, rounds: int, trace: str = "") -> tuple[Usage, Row]:
    """Of a study with one point, which may read the file `trace`."""
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "trace").write_text(trace)
        runs = sorted((run_study(torfly, Path(scratch), study) for _ in range(rounds)), key=lambda run: run[0].cpu_seconds)
    usage, rows = runs[len(runs) // 2]
    return usage, rows[0]


def print_header(*columns: str) -> None:
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
