"""CPU time of the flow model, and of smpirun on the same all-to-all: whole process, one thread, in alternating rounds."""

from __future__ import annotations

import math
import random
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from studies import Study, dragonfly, grid, median_run, print_header, print_row
from usage import Usage, measure, median_seconds, most_megabytes

# Sides, and whether smpirun finishes within minutes.
TORI: list[tuple[tuple[int, ...], bool]] = [((16, 16), True), ((8, 8, 8), True), ((32, 32), False)]
# SimGrid's cluster has only links, so hosts and routers take no time here either.
LINKS_ONLY: Study = {"link": {"bandwidth": "10GB/s", "latency": "100ns"}, "host": {"startup": 0, "latency": 0},
                     "router": {"delay": 0, "setup": 0}}
SMPI_SETTINGS = [
    "network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0", "surf/precision:1e-15",
    "smpi/simulate-computation:no", "smpi/wtime:0", "smpi/privatization:no", "contexts/stack-size:256", "smpi/alltoall:pair",
]
IRREGULAR_RANKS = 32 * 32


def run_smpirun(smpirun: Path, sides: tuple[int, ...], update: str) -> tuple[Usage, float]:
    """With the simulated nanoseconds. Compiling the program is not part of the measured process."""
    ranks = math.prod(sides)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([smpirun.absolute().with_name("smpicc"), "-O2", Path(__file__).resolve().with_name("alltoall.c"),
                        "-o", "alltoall"], cwd=folder, check=True)
        (folder / "hosts").write_text("".join(f"n{rank}\n" for rank in range(ranks)))
        (folder / "torus.xml").write_text(
            '<?xml version="1.0"?>\n<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">\n<platform version="4.1">\n'
            f'<cluster id="torus" topology="TORUS" topo_parameters="{",".join(map(str, sides))}" prefix="n" suffix=""'
            f' radical="0-{ranks - 1}" speed="1Gf" bw="10GBps" lat="100ns" sharing_policy="SPLITDUPLEX"'
            ' loopback_bw="1000000GBps" loopback_lat="0s"/>\n</platform>\n')
        settings = [f"--cfg={setting}" for setting in (*SMPI_SETTINGS, f"network/optim:{update}")]
        usage = measure([str(smpirun.absolute()), "-np", str(ranks), "-platform", "torus.xml", "-hostfile", "hosts",
                         *settings, "./alltoall"], folder)
    found = re.search(r"time_ns (\d+)", usage.output)
    if not found:
        raise RuntimeError(f"smpirun printed no time:\n{usage.output[-2000:]}")
    return usage, float(found[1])


def collective(topology: Study, **settings: str) -> Study:
    return {"study": "collective", "model": "flow", "topology": topology, "collective": settings}


def report_alltoall(torfly: Path, smpirun: Path | None, rounds: int) -> None:
    print_header("Torus", "torfly s", "MB", "Simulated us", "smpirun s, Lazy", "Full", "MB", "Simulated us", "Ratio to the faster")
    for sides, feasible in TORI:
        name = "x".join(map(str, sides))
        study = {**LINKS_ONLY, **collective(grid(name), op="alltoall", algorithm="pairwise", size="64KiB", sync="none")}
        ours: list[Usage] = []
        lazy: list[Usage] = []
        full: list[Usage] = []
        for _ in range(rounds):
            usage, row = median_run(torfly, study, 1)
            ours.append(usage)
            if smpirun and feasible:
                usage, their_ns = run_smpirun(smpirun, sides, "Lazy")
                lazy.append(usage)
                full.append(run_smpirun(smpirun, sides, "Full")[0])
        theirs = [""] * 5
        if lazy:
            seconds = [median_seconds(lazy), median_seconds(full)]
            theirs = [*(f"{one:.2f}" for one in seconds), f"{most_megabytes(lazy):.0f}", f"{their_ns / 1000:,.0f}",
                      f"{min(seconds) / median_seconds(ours):.1f}"]
        print_row(name, f"{median_seconds(ours):.2f}", f"{most_megabytes(ours):.0f}", f"{float(row['time_ns']) / 1000:,.0f}", *theirs)


def random_partners(iterations: int, partners: int, size: Callable[[random.Random], int]) -> str:
    """A trace in which each rank exchanges messages with new partners, and waits for them all, in each iteration."""
    draws = random.Random(1)
    ranks = list(range(IRREGULAR_RANKS))
    lines: list[str] = []
    for _ in range(iterations):
        for tag in range(partners):
            draws.shuffle(ranks)
            for sender, receiver in zip(ranks, ranks[1:] + ranks[:1]):
                count = size(draws)
                lines += [f"{sender} isend {receiver} {tag} {count}\n", f"{receiver} irecv {sender} {tag} {count}\n"]
        lines += [f"{rank} waitall\n" for rank in range(IRREGULAR_RANKS)]
    return "".join(lines)


def report_irregular(torfly: Path, rounds: int) -> None:
    def halo(size: str) -> Study:
        return {"mapping": "random", "program": {"name": "halo", "size": size, "iterations": 5}}

    replay: Study = {"program": {"name": "simgrid-trace", "path": "trace"}}
    cases = [
        ("Halo, randomly mapped, 4 KiB", halo("4KiB"), ""),
        ("The same, 64 KiB", halo("64KiB"), ""),
        ("One random partner, 64 KiB", replay, random_partners(20, 1, lambda _: 65536)),
        ("Four random partners, 64 B to 1 MiB", replay, random_partners(5, 4, lambda draws: int(2 ** draws.uniform(6, 20)))),
    ]
    messages = 20 * IRREGULAR_RANKS
    print_header(f"{messages:,} messages on a 32x32 torus", "CPU s", "Messages a second", "MB")
    for name, program, trace in cases:
        usage, _ = median_run(torfly, {"study": "program", "model": "flow", "topology": grid("32x32"), **program}, rounds, trace)
        print_row(name, f"{usage.cpu_seconds:.2f}", f"{messages / usage.cpu_seconds:,.0f}", f"{usage.peak_megabytes:.0f}")


def report_large(torfly: Path, rounds: int) -> None:
    cases = [
        ("Broadcast, 64 KiB, 256x256 torus", collective(grid("256x256"), op="broadcast", algorithm="binomial", size="64KiB")),
        ("`auto` allgather, 1 MiB, dragonfly of 1,056 hosts", collective(dragonfly(4), op="allgather", size="1MiB")),
        ("`auto` alltoall, the same", collective(dragonfly(4), op="alltoall", size="1MiB")),
    ]
    print_header("Collective", "Algorithm", "CPU s", "MB")
    for name, study in cases:
        usage, row = median_run(torfly, study, rounds)
        print_row(name, f"`{row['algorithm']}`", f"{usage.cpu_seconds:.2f}", f"{usage.peak_megabytes:.0f}")


def report(torfly: Path, smpirun: Path | None, rounds: int) -> None:
    report_alltoall(torfly, smpirun, rounds)
    print()
    report_irregular(torfly, rounds)
    print()
    report_large(torfly, rounds)
