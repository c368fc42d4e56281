"""Flit-hops a CPU second under each routing, against the network's default one."""

from __future__ import annotations

from pathlib import Path

from studies import Study, dragonfly, grid, median_run, print_header, print_row

TORUS = ["dor", "o1turn", "udr", "minimal", "valiant", "romm", "rlb", "rlb-threshold", "min-adaptive", "goal", "bubble"]
DRAGONFLY = ["minimal", "valiant", "valiant-group", "ugal-l", "ugal-g", "par", "shortest-path"]
ONE_VC = ["up-down", "minus-first"]
# The loads are below saturation for all of a case's routings.
CASES: list[tuple[str, Study, float, int, list[str]]] = [
    ("16x16 torus", grid("16x16"), 0.08, 40_000, TORUS),
    ("16x16 torus", grid("16x16"), 0.02, 120_000, ["dor", *ONE_VC]),
    ("8x8x8 torus", grid("8x8x8"), 0.15, 12_000, TORUS),
    ("dragonfly, 1056 hosts", dragonfly(4), 0.15, 12_000, DRAGONFLY),
    ("dragonfly, 1056 hosts", dragonfly(4), 0.02, 80_000, ["minimal", *ONE_VC]),
]


def report(torfly: Path, rounds: int) -> None:
    def rate(study: Study) -> float:
        usage, row = median_run(torfly, study, rounds)
        return float(row["flit_hops"]) / usage.cpu_seconds

    print_header("Network", "Packet", "Load", "Million flit-hops/s", "Each routing's share of that")
    for packet in (8, 1):
        for network, topology, load, cycles, routings in CASES:
            traffic = {"load": load, "packet": packet, "warmup": 0, "cycles": cycles if packet > 1 else cycles // 3}
            rates = [rate({"study": "traffic", "topology": topology, "traffic": traffic, "routing": one}) for one in routings]
            shares = ", ".join(f"`{routing}` {one / rates[0]:.2f}" for routing, one in zip(routings[1:], rates[1:]))
            print_row(network, str(packet), str(load), f"`{routings[0]}` {rates[0] / 1e6:.0f}", shares)
