"""CPU time and peak memory of every kind of study, algorithm, reader, exporter and figure, at a usual size and at
about ten times the nodes, rows or points."""

from __future__ import annotations

import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import everything_inputs as inputs
from studies import Study, dragonfly, grid, print_header, print_row, rows_of, run_study, write_study
from usage import Usage, measure, median_seconds, most_megabytes

Pair = tuple[Study, Study]
SMALL_TORI: Pair = grid("8x8"), grid("25x26")
TORI: Pair = grid("16x16"), grid("50x50")
LARGE_TORI: Pair = grid("100x100"), grid("316x316")
CUBES: Pair = grid("6x6x6"), grid("13x13x13")
SMALL_DRAGONFLIES: Pair = dragonfly(2), {"name": "dragonfly", "p": 2, "a": 9, "h": 4}
DRAGONFLIES: Pair = {"name": "dragonfly", "p": 2, "a": 8, "h": 2}, dragonfly(5)
# For what needs sides that are powers of 2 or 5, and so cannot grow just tenfold.
ODD_SIZES: list[Pair] = [(grid("16x16"), grid("32x64")), (grid("5x5"), grid("25x25"))]

SHORT_TRAFFIC: Study = {"load": 0.02, "warmup": 500, "cycles": 2000}
ALLGATHER: Study = {"op": "allgather", "size": "1KiB"}
# What an entry needs besides its name. Those that are None are timed as readers, or through another entry.
PARAMETERS: dict[str, Study | None] = {
    **dict.fromkeys(["collective file", "collective msccl", "collective in-network", "pattern matrix", "processor file",
                     "processor list", "resource file", "resource list", "mapping file", "program goal", "program simgrid-trace"]),
    **dict.fromkeys(["processor contiguous", "processor random", "resource random"], {"count": 64}),
    "processor search": {"count": 32, "effort": 0.2},
    "resource search": {"effort": 0.1},
    "mapping search": {"effort": 0.1},
    "program streaming": {"size": "64B", "items": 50, "route": "mesh"},
}


@dataclass(frozen=True)
class Case:
    name: str
    run: Callable[[int], Usage]
    """Takes 0 for the usual size, and 1 for the tenfold."""


def collective(settings: Study, model: str = "analytic") -> Study:
    return {"study": "collective", "model": model, "collective": settings}


def link_load(pattern: object) -> Study:
    return {"study": "link-load", "traffic": {"pattern": pattern}, "save": []}


def plus(study: Study, **keys: object) -> Study:
    return {**study, **keys}


def on(networks: Pair, study: Study) -> Pair:
    return plus(study, topology=networks[0]), plus(study, topology=networks[1])


def steps(key: str, first: float, last: float, unit: str = "") -> Pair:
    """Sweeps of 20 and 200 points."""
    few, many = ({key: [f"{first + (last - first) * i / count:.5g}{unit}" for i in range(count)]} for count in (20, 200))
    return few, many


KINDS: dict[str, Pair] = {
    "collective, analytic": on((grid("16x16x16"), grid("34x34x34")), collective(ALLGATHER)),
    "collective, flow": on(TORI, collective({"op": "allreduce", "algorithm": "rabenseifner", "size": "64KiB"}, "flow")),
    "collective, flit": on(TORI, collective({"op": "allreduce", "algorithm": "rabenseifner", "size": "4KiB"}, "flit")),
    "cycles": on((grid("40x40x40"), grid("86x86x86")), {"study": "cycles"}),
    "deadlock": on(TORI, {"study": "deadlock"}),
    "interleaving": on(LARGE_TORI, {"study": "interleaving", "interleaving": {"t": 5}, "save": []}),
    "jobs": on(TORI, {"study": "jobs", "jobs": [
        {"processors": {"name": "random", "count": 32}, "collective": plus(ALLGATHER, algorithm="bruck")}, {"traffic": SHORT_TRAFFIC}]}),
    "link-load": on(LARGE_TORI, link_load("all-to-all")),
    "placement": on(TORI, {"study": "placement", "routing": "udr", "processors": "linear", "placement": {"link_failure": True}, "save": []}),
    "program": on(TORI, {"study": "program", "program": {"name": "halo", "size": "4KiB", "iterations": 10}}),
    "traffic": on(TORI, {"study": "traffic", "traffic": SHORT_TRAFFIC}),
    "traffic, I/O": on(TORI, {"study": "traffic", "traffic": SHORT_TRAFFIC, "resources": "relaxed", "io": {"load": 0.02}}),
}


class Cases:
    def __init__(self, torfly: Path, folder: Path) -> None:
        self.torfly = torfly.resolve()
        self.folder = folder

    def command(self, *arguments: str) -> Usage:
        """Standard output goes to a file, as an export's does. What fails has measured nothing."""
        usage = measure(["sh", "-c", '"$@" > printed || echo FAILED', "sh", str(self.torfly), *arguments], self.folder)
        if "FAILED" in usage.output:
            raise RuntimeError(f"torfly {' '.join(arguments)}: {usage.output}")
        return usage

    def listing(self, *arguments: str) -> str:
        return subprocess.run([self.torfly, "list", *arguments], capture_output=True, text=True, check=True).stdout

    def entries(self, kind: str) -> Iterator[tuple[str, Study]]:
        """Each name that `torfly list` has, with the value that selects it."""
        for name in re.findall(r"[\w-]+", re.split(r"\n(?=\S)", self.listing().partition(f"\n{kind}\n")[2])[0]):
            if (parameters := PARAMETERS.get(f"{kind} {name}", {})) is not None:
                yield name, plus(parameters, name=name)

    def applies(self, study: Study) -> bool:
        check = [str(self.torfly), "check", write_study(self.folder, study)]
        return subprocess.run(check, cwd=self.folder, capture_output=True, check=False).returncode == 0

    def study(self, name: str, studies: Pair) -> Case:
        return Case(name, lambda size: run_study(self.torfly, self.folder, studies[size])[0])

    def on_first(self, name: str, study: Study, networks: Sequence[Pair]) -> Case:
        for pair in networks:
            if all(map(self.applies, on(pair, study))):
                return self.study(name, on(pair, study))
        raise RuntimeError(f"no network here suits {study}")

    def kinds(self) -> Iterator[Case]:
        return (self.study(name, studies) for name, studies in KINDS.items())

    def library(self) -> Iterator[Case]:
        program = self.torfly.with_name("library_speed")

        def through_library(name: str) -> Case:
            def run(size: int) -> Usage:
                usage = measure([str(program), write_study(self.folder, KINDS[name][size])], self.folder)
                rows_of(self.folder, usage)
                return usage
            return Case(name, run)

        return map(through_library, KINDS if program.exists() else [])

    def collectives(self) -> Iterator[Case]:
        for name, algorithm in [*self.entries("collective"), ("auto", {"name": "auto"})]:
            offered = re.split(r"[\s,]+", self.listing("collective", name).partition("Operations:")[2]) if name != "auto" else None
            usual = [op for op in ("broadcast", "allgather", "alltoall", "allreduce") if offered is None or op in offered]
            for op in usual or (offered or [])[1:2]:
                yield self.on_first(f"`{name}` {op}", collective({"op": op, "algorithm": algorithm, "size": "64KiB"}),
                                    [TORI, DRAGONFLIES, *ODD_SIZES])
        yield self.study("`in-network` allreduce", on(TORI, {"study": "program", "mpi": {"algorithms": {"allreduce": "in-network"}},
                                                             "program": {"name": "collective", "size": "4KiB"}}))

    def routings(self, study: Study, networks: Sequence[Pair]) -> Iterator[Case]:
        """Only the oblivious ones have link loads."""
        for name, routing in self.entries("routing"):
            routed = plus(study, routing=routing)
            if study["study"] != "link-load" or any(self.applies(on(pair, routed)[0]) for pair in networks):
                yield self.on_first(f"`{name}`", routed, networks)

    def patterns(self) -> Iterator[Case]:
        for name, pattern in self.entries("pattern"):
            yield self.on_first(f"`{name}`", link_load(pattern), [TORI, DRAGONFLIES, *ODD_SIZES])

    def placements(self) -> Iterator[Case]:
        for kind in ("processor", "resource"):
            for name, placement in self.entries(kind):
                yield self.on_first(f"`{name}` {kind}s", {"study": "placement", f"{kind}s": placement, "save": []},
                                    [(grid("30x30"), grid("90x90"))])
        for name, mapping in self.entries("mapping"):
            yield self.study(f"`{name}` mapping", on(TORI, {**link_load("halo"), "mapping": mapping}))

    def programs(self) -> Iterator[Case]:
        for name, program in self.entries("program"):
            yield self.study(f"`{name}`", on((grid("4x6"), grid("15x16")), {"study": "program", "program": plus(program, size=program.get("size", "4KiB"))}))

    def reader(self, name: str, text: Callable[[int], str], then: Callable[[int], Usage]) -> Case:
        def run(size: int) -> Usage:
            (self.folder / "input").write_text(text(size))
            return then(size)
        return Case(name, run)

    def saved_schedule(self, size: int) -> str:
        run_study(self.torfly, self.folder, on((grid("8x8"), grid("14x14")), {**collective({**ALLGATHER, "algorithm": "ring"}), "save": ["schedule"]})[size])
        return (self.folder / "out/points/0/schedule.json").read_text()

    def readers(self) -> Iterator[Case]:
        def read_by(name: str, text: Callable[[int], str], networks: Pair, study: Study) -> Case:
            return self.reader(name, text, self.study(name, on(networks, study)).run)

        def file(name: str = "file") -> Study:
            return {"name": name, "path": "input"}

        sides, rounds, ranks = (100, 316), (100, 1000), (grid("8x8"), grid("14x14"))
        yield read_by("edge list", lambda size: inputs.edge_list((256, 2560)[size]), (file("graph"),) * 2, link_load("permutation"))
        yield read_by("matrix", lambda size: inputs.matrix(256, (10**5, 10**6)[size]), (TORI[0],) * 2, link_load(file("matrix")))
        yield read_by("node list", lambda size: inputs.node_list(sides[size] ** 2), LARGE_TORI, {"study": "placement", "resources": file(), "save": []})
        broadcast = plus(collective({"op": "broadcast", "algorithm": "binomial", "size": "1KiB"}), mapping=file())
        yield read_by("rank order", lambda size: inputs.rank_order(sides[size] ** 2), LARGE_TORI, broadcast)
        yield read_by("map file", lambda size: inputs.map_file(sides[size]), LARGE_TORI, broadcast)
        yield read_by("schedule", self.saved_schedule, ranks, collective({**ALLGATHER, "algorithm": file()}))
        yield read_by("MSCCL", lambda size: inputs.msccl_allgather((64, 196)[size]), ranks, collective({**ALLGATHER, "algorithm": file("msccl")}))
        yield read_by("SimGrid trace", lambda size: inputs.simgrid_trace(256, rounds[size]), (grid("256"),) * 2, {"study": "program", "program": file("simgrid-trace")})
        yield read_by("GOAL", lambda size: inputs.goal(256, rounds[size]), (grid("256"),) * 2, {"study": "program", "program": file("goal")})
        yield self.reader("`fit`", lambda size: inputs.osu_latency(rounds[size]), lambda _: self.command("fit", "input", "--no-plots"))
        yield self.reader("`import`", lambda size: inputs.booksim_configuration((16, 50)[size]), lambda _: self.command("import", "input"))
        yield Case("sweep, by `check`", lambda size: self.command("check", write_study(
            self.folder, plus(KINDS["traffic"][0], sweep={"seed": list(range((500, 5000)[size]))}))))

    def exporters(self) -> Iterator[Case]:
        def export(form: str, networks: Pair) -> Case:
            studies = on(networks, plus(link_load("halo"), mapping="random"))
            return Case(f"`export` {form}", lambda size: self.command("export", write_study(self.folder, studies[size]), "--format", form))

        yield from (export(form, LARGE_TORI) for form in ("bluegene", "cray", "simgrid-hosts"))
        yield export("simgrid", SMALL_TORI)
        for what, studies in {
            "links": KINDS["link-load"], "nodes": KINDS["interleaving"], "cycles": on(LARGE_TORI, {"study": "cycles"}),
            "schedule": on(TORI, collective({**ALLGATHER, "algorithm": "bruck"})), "flows": on(TORI, link_load("all-to-all")),
            "pattern": on(SMALL_TORI, link_load("uniform")), "timeline": KINDS["program"],
        }.items():
            yield self.study(f"`save` {what}", ({**studies[0], "save": [what]}, {**studies[1], "save": [what]}))

    def figures(self) -> Iterator[Case]:
        def plot(name: str, studies: Pair) -> Case:
            def run(size: int) -> Usage:
                self.command("run", write_study(self.folder, studies[size]), "--out", "out", "--no-plots")
                usage = self.command("plot", "out")
                if not any((self.folder / "out").glob(f"{name}*.svg")):
                    raise RuntimeError(f"no {name} figure was drawn")
                return usage
            return Case(name, run)

        def swept(study: Study, sweeps: Pair) -> Pair:
            few, many = (plus(study, topology=grid("4x4"), sweep=sweep) for sweep in sweeps)
            return few, many

        def sides(first: int) -> Pair:
            few, many = ({"topology.dims": [f"{side}x{side}" for side in range(first, first + count)]} for count in (5, 50))
            return few, many

        yield plot("time", swept(collective(ALLGATHER), steps("collective.size", 1, 1001, "KiB")))
        yield plot("latency", swept({"study": "traffic", "traffic": SHORT_TRAFFIC}, steps("traffic.load", 0.01, 0.6)))
        yield plot("io-latency", swept({"study": "traffic", "traffic": SHORT_TRAFFIC, "resources": "relaxed"}, steps("io.load", 0.01, 0.2)))
        yield plot("slowdown", swept({"study": "jobs", "jobs": [{"processors": {"name": "random", "count": 8}}, {"name": "noise"}],
                                      "traffic": SHORT_TRAFFIC}, steps("jobs.noise.traffic.load", 0.01, 0.3)))
        yield plot("load-growth", swept({"study": "placement", "processors": "linear", "save": []}, sides(4)))
        yield plot("resources", swept({"study": "placement", "resources": "relaxed", "save": []}, sides(5)))
        yield plot("colors", swept({"study": "interleaving", "interleaving": {"t": 3}, "save": []}, sides(5)))
        few, many = steps("program.size", 1, 1001, "KiB")
        yield plot("overlap", swept({"study": "program", "program": "overlap"},
                                    ({**few, "program.compute": ["1us", "10us"]}, {**many, "program.compute": ["1us", "10us"]})))
        yield plot("layout", on(TORI, {"study": "placement", "resources": "relaxed"}))
        yield plot("heat-map", on(TORI, {**link_load("permutation"), "save": ["links"]}))
        yield plot("schedule", on(SMALL_TORI, {**collective({**ALLGATHER, "algorithm": "bruck"}), "save": ["schedule"]}))
        yield plot("deadlock", on(SMALL_TORI, {"study": "deadlock", "router": {"vcs": 1}}))
        yield self.reader("fit", lambda size: inputs.osu_latency((25, 250)[size]), lambda _: self.command("fit", "input", "--out", "fit"))

    def groups(self) -> dict[str, Iterator[Case]]:
        return {
            "Kinds of study": self.kinds(),
            "The same from C++": self.library(),
            "Collective algorithms": self.collectives(),
            "Routings: traffic": self.routings({"study": "traffic", "traffic": SHORT_TRAFFIC}, [CUBES, DRAGONFLIES]),
            "Routings: link loads": self.routings(link_load("permutation"), [CUBES, DRAGONFLIES]),
            "Routings: deadlock proof": self.routings({"study": "deadlock"}, [SMALL_TORI, SMALL_DRAGONFLIES]),
            "Patterns": self.patterns(),
            "Placements and mappings": self.placements(),
            "Programs": self.programs(),
            "Readers": self.readers(),
            "Exporters": self.exporters(),
            "Figures": self.figures(),
        }


@dataclass(frozen=True)
class Timing:
    name: str
    seconds: list[float]
    megabytes: list[float]

    @property
    def growth(self) -> float:
        return self.seconds[1] / self.seconds[0]


def time_case(case: Case, rounds: int) -> Timing:
    by_size = [[case.run(size) for _ in range(rounds)] for size in (0, 1)]
    return Timing(case.name, list(map(median_seconds, by_size)), list(map(most_megabytes, by_size)))


def print_group(group: str, timings: list[Timing]) -> None:
    def seconds(size: int) -> str:
        return f"{statistics.median(one.seconds[size] for one in timings):.2f} / {max(one.seconds[size] for one in timings):.2f}"

    steepest = max(timings, key=lambda one: one.growth)
    print_row(group, str(len(timings)), seconds(0), seconds(1), max(timings, key=lambda one: one.seconds[1]).name,
              *(f"{max(one.megabytes[size] for one in timings):.0f}" for size in (0, 1)), f"{steepest.growth:.0f}, {steepest.name}")


def report(torfly: Path, rounds: int) -> None:
    print_header("Group", "Cases", "Usual, median / most s", "Tenfold, median / most s", "Slowest", "Usual MB", "Tenfold MB", "Worst growth")
    with tempfile.TemporaryDirectory() as scratch:
        for group, cases in Cases(torfly, Path(scratch)).groups().items():
            if timings := [time_case(case, rounds) for case in cases]:
                print_group(group, timings)


def report_each(torfly: Path, rounds: int, groups: str) -> None:
    print_header("Group", "Case", "Usual s", "Tenfold s", "Usual MB", "Tenfold MB", "Growth")
    with tempfile.TemporaryDirectory() as scratch:
        for group, cases in Cases(torfly, Path(scratch)).groups().items():
            for case in cases if re.search(groups, group) else []:
                one = time_case(case, rounds)
                print_row(group, one.name, *(f"{seconds:.3f}" for seconds in one.seconds),
                          *(f"{megabytes:.0f}" for megabytes in one.megabytes), f"{one.growth:.0f}")
