"""CPU time of the flow model, and of smpirun on the same all-to-all: whole process, one thread, in alternating rounds."""

from __future__ import annotations

import csv
import math
import random
import re

import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from booksim import Usage, measure

# Sides, and whether smpirun finishes within minutes.
TORI: list[tuple[tuple[int, ...], bool]] = [((16, 16), True), ((8, 8, 8), True), ((32, 32), False)]
# SimGrid's cluster has only links, so hosts and routers take no time here either.
LINKS_ONLY = "link: {bandwidth: 10GB/s, latency: 100ns}\nhost: {startup: 0, latency: 0}\nrouter: {delay: 0, setup: 0}\n"
SMPI_SETTINGS = [
    "network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0", "surf/precision:1e-15",
    "smpi/simulate-computation:no", "smpi/wtime:0", "smpi/privatization:no", "contexts/stack-size:256", "smpi/alltoall:pair",
]
DRAGONFLY = "{name: dragonfly, p: 4, a: 8, h: 4}"
IRREGULAR_RANKS = 32 * 32


@dataclass(frozen=True)
class Run:
    usage: Usage
    time_ns: float
    algorithm: str = ""


def seconds(runs: list[Run]) -> float:
    return statistics.median(run.usage.cpu_seconds for run in runs)


def peak(runs: list[Run]) -> float:
    return max(run.usage.peak_megabytes for run in runs)


def run_torfly(torfly: Path, study: str, trace: str = "") -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "case.yaml").write_text("model: flow\n" + study)
        (folder / "case.trace").write_text(trace)
        usage = measure([str(torfly.resolve()), "run", "case.yaml", "--jobs", "1", "--no-plots", "--out", "out"], folder)
        results = folder / "out" / "results.csv"
        row = next(csv.DictReader(results.read_text().splitlines())) if results.exists() else {}
    if row.get("status") != "ok":
        raise RuntimeError(usage.output)
    return Run(usage, float(row["time_ns"]), row.get("algorithm", ""))


def run_smpirun(smpirun: Path, sides: tuple[int, ...], update: str) -> Run:
    """Compiling the program is not part of the measured process."""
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
    return Run(usage, float(found[1]))


def collective(topology: str, settings: str) -> str:
    return f"study: collective\ntopology: {topology}\ncollective: {{{settings}}}\n"


def report_alltoall(torfly: Path, smpirun: Path | None, rounds: int) -> None:
    print("| Torus | torfly s | MB | Simulated us | smpirun s, Lazy | Full | MB | Simulated us | Ratio to the faster |")
    print("|---|---|---|---|---|---|---|---|---|")
    for sides, feasible in TORI:
        name = "x".join(map(str, sides))
        study = LINKS_ONLY + collective(f"{{name: torus, dims: {name}}}",
                                        "op: alltoall, algorithm: pairwise, size: 64KiB, sync: none")
        ours: list[Run] = []
        lazy: list[Run] = []
        full: list[Run] = []
        for _ in range(rounds):
            ours.append(run_torfly(torfly, study))
            if smpirun and feasible:
                lazy.append(run_smpirun(smpirun, sides, "Lazy"))
                full.append(run_smpirun(smpirun, sides, "Full"))
        theirs = "| | | | |"
        if lazy:
            theirs = (f"{seconds(lazy):.2f} | {seconds(full):.2f} | {peak(lazy):.0f} | {lazy[0].time_ns / 1000:,.0f} "
                      f"| {min(seconds(lazy), seconds(full)) / seconds(ours):.1f} |")
        print(f"| {name} | {seconds(ours):.2f} | {peak(ours):.0f} | {ours[0].time_ns / 1000:,.0f} | {theirs}", flush=True)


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
    replay = "program: {name: simgrid-trace, path: case.trace}"
    cases = [
        ("Halo, randomly mapped, 4 KiB", "mapping: random\nprogram: {name: halo, size: 4KiB, iterations: 5}", ""),
        ("The same, 64 KiB", "mapping: random\nprogram: {name: halo, size: 64KiB, iterations: 5}", ""),
        ("One random partner, 64 KiB", replay, random_partners(20, 1, lambda _: 65536)),
        ("Four random partners, 64 B to 1 MiB", replay, random_partners(5, 4, lambda draws: int(2 ** draws.uniform(6, 20)))),
    ]
    messages = 20 * IRREGULAR_RANKS
    print(f"| {messages:,} messages on a 32x32 torus | CPU s | Messages a second | MB |\n|---|---|---|---|")
    for name, program, trace in cases:
        study = f"study: program\ntopology: {{name: torus, dims: 32x32}}\n{program}\n"
        runs = [run_torfly(torfly, study, trace) for _ in range(rounds)]
        print(f"| {name} | {seconds(runs):.2f} | {messages / seconds(runs):,.0f} | {peak(runs):.0f} |", flush=True)


def report_large(torfly: Path, rounds: int) -> None:
    cases = [
        ("Broadcast, 64 KiB, 256x256 torus",
         collective("{name: torus, dims: 256x256}", "op: broadcast, algorithm: binomial, size: 64KiB")),
        ("`auto` allgather, 1 MiB, dragonfly of 1,056 hosts", collective(DRAGONFLY, "op: allgather, size: 1MiB")),
        ("`auto` alltoall, the same", collective(DRAGONFLY, "op: alltoall, size: 1MiB")),
    ]
    print("| Collective | Algorithm | CPU s | MB |\n|---|---|---|---|")
    for name, study in cases:
        runs = [run_torfly(torfly, study) for _ in range(rounds)]
        print(f"| {name} | `{runs[0].algorithm}` | {seconds(runs):.2f} | {peak(runs):.0f} |", flush=True)


def report(torfly: Path, smpirun: Path | None, rounds: int) -> None:
    report_alltoall(torfly, smpirun, rounds)
    print()
    report_irregular(torfly, rounds)
    print()
    report_large(torfly, rounds)
