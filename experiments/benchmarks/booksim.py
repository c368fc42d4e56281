"""Runs one BookSim 2 configuration there or, by `torfly import`, in torfly, and measures the whole process."""

from __future__ import annotations

import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from studies import ONE_JOB_NO_PLOTS, run_study
from usage import Usage, measure


@dataclass(frozen=True)
class Case:
    """A grid of `side` and `dimensions`, or with no dimensions BookSim's dragonfly of `side` hosts a router."""

    side: int
    dimensions: int
    packet: int
    load: float
    vcs: int = 2
    pattern: str = "uniform"
    torus_buffer: int = 8
    grid: str = "torus"
    routing: str | None = None
    further: str = ""
    """More of BookSim's keys, as on its command line."""

    @property
    def buffer(self) -> int:
        return self.torus_buffer if self.dimensions else 256

    @property
    def network(self) -> str:
        if self.dimensions:
            return "x".join([str(self.side)] * self.dimensions) + (f" {self.grid}" if self.dimensions > 1 else "-node ring")
        return f"dragonfly, {2 * self.side**2 * (2 * self.side**2 + 1)} hosts"


@dataclass(frozen=True)
class Run:
    usage: Usage
    cycles: int
    accepted: float
    latency: float | None

    @property
    def cycles_per_second(self) -> float:
        return self.cycles / self.usage.cpu_seconds


def write_configuration(folder: Path, case: Case, period: int, sim_type: str) -> None:
    """One period of warm-up and three measured. BookSim's defaults serve for whatever is not set here."""
    settings: dict[str, object] = {
        "topology": case.grid if case.dimensions else "dragonflynew",
        "routing_function": case.routing or ("dim_order" if case.dimensions else "min"),
        "k": case.side,
        "n": case.dimensions or 1,
        "traffic": case.pattern,
        "num_vcs": case.vcs,
        "vc_buf_size": case.buffer,
        "vc_allocator": "separable_input_first",
        "sw_allocator": "separable_input_first",
        "use_noc_latency": 0,
        "packet_size": case.packet,
        "injection_rate_uses_flits": 1,
        "injection_rate": float(case.load),
        "sim_type": sim_type,
        "sample_period": period,
        "warmup_periods": 1,
        "max_samples": 4,
        "latency_thres": -1.0,
        "seed": 1,
    }
    (folder / "case.cfg").write_text("".join(f"{key} = {value};\n" for key, value in settings.items()))


def run_booksim(binary: Path, case: Case, period: int, wait_for_latency: bool = False) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_configuration(folder, case, period, "latency" if wait_for_latency else "throughput")
        usage = measure([str(binary.resolve()), "case.cfg", *case.further.split()], folder)

    def last(label: str) -> float:
        found = re.findall(rf"{label} ([0-9.e+-]+)", usage.output)
        if not found:
            raise RuntimeError(f"BookSim printed no '{label}':\n{usage.output[-2000:]}")
        return float(found[-1])

    return Run(usage, int(last("Time taken is")), last("Accepted flit rate average ?="),
               last("Packet latency average =") if wait_for_latency else None)


def run_torfly(binary: Path, case: Case, period: int, options: Sequence[str] = ()) -> Run:
    """The import is not part of the measured process."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_configuration(folder, case, period, "latency")
        imported = subprocess.run([binary.resolve(), "import", "case.cfg", *case.further.split()],
                                  cwd=folder, capture_output=True, text=True, check=False)
        if imported.returncode != 0:
            raise RuntimeError(imported.stderr)
        usage, [row] = run_study(binary, folder, imported.stdout, [*ONE_JOB_NO_PLOTS, *options])
    return Run(usage, int(row["cycles"]), float(row["accepted"]),
               float(row["latency_cycles"]) if row["latency_cycles"] else None)
