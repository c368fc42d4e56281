"""The CPU time and peak memory of a whole process."""

from __future__ import annotations

import resource
import statistics
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    peak_megabytes: float
    output: str


def measure(command: list[str], folder: Path) -> Usage:
    """GNU time reads the peak, because a child of this interpreter would inherit the interpreter's own."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        ["time", "--format=%M", f"--output={folder / 'peak'}", *command],
        cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Usage(cpu, int((folder / "peak").read_text().split()[-1]) / 1024, done.stdout)


def median_seconds(usages: Iterable[Usage]) -> float:
    return statistics.median(usage.cpu_seconds for usage in usages)


def most_megabytes(usages: Iterable[Usage]) -> float:
    return max(usage.peak_megabytes for usage in usages)
