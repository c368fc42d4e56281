"""Runs a case in CNSim, changed as README.md says, and measures the whole process."""

from __future__ import annotations

import re
import tempfile
from pathlib import Path

from booksim import Case, Run
from usage import measure


def supports(case: Case) -> bool:
    return case.dimensions in (0, 2)


def run_cnsim(binary: Path, case: Case, period: int) -> Run:
    """It warms up for half of its measured time. Its buffers must hold whole packets."""
    measured = 8 * period // 3
    network = (f"topology = MultiChipTorus\nk_chip = 1\nk_node = {case.side}\nvc_number = 2\nbuffer_size = {2 * case.packet}"
               if case.dimensions else f"topology = DragonflySW\nsw_radix = {4 * case.side}\nvc_number = 3\nbuffer_size = 256")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "case.ini").write_text(
            f"[Network]\n{network}\nrouter_stages = ThreeStage\n[Workload]\ntraffic = uniform\npacket_length = {case.packet}\n"
            f"[Simulation]\ninjection_increment = {case.load}\nsimulation_time = {measured}\nthreads = 1\n"
            "timeout_threshold = 1000000\n[Files]\noutput_file = out.csv\nlog_file = log.txt\n")
        usage = measure([str(binary.resolve()), "case.ini"], folder)
    accepted = re.findall(r"Average receiving rate: ([0-9.e+-]+)", usage.output)
    if len(accepted) != 1:
        raise RuntimeError(f"CNSim did not run exactly one load:\n{usage.output[-2000:]}")
    return Run(usage, measured + measured // 2, float(accepted[0]), None)
