"""`torfly schema` under a real validator, beside what `torfly check` says."""
import json
import re
import tempfile
import unittest
from pathlib import Path

import jsonschema  # type: ignore[import]
import yaml  # type: ignore[import]
from scripted import BUILD, SOURCE, attempt, output

TORFLY = BUILD / "torfly"
SCHEMA = json.loads(output(TORFLY, "schema"))
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)

BASE = {"study": "traffic", "topology": {"name": "torus", "dims": [4, 4]}}
COLLECTIVE = "study: collective\ncollective: {op: broadcast, size: 1kB}\n"
JOBS = "jobs: [{name: a, traffic: {load: 0.1}}]\n"
RIGHT = [
    "topology: {name: Torus, dims: 4x4}",
    "routing: Min_Adaptive",
    "routing: {name: dor, ties: plus}",
    "include: bluegene-l",
    "link: {bandwidth: 200Gb/s, latency: 1e-6s}",
    "link: {bandwidth: 16 GiB/s, latency: 0.1µs}",
    "link: {latency: 0}\nrouter: {delay: 4 cycles, flit: 16, allow_deadlock: 'no'}",
    COLLECTIVE + "host: {ports: all, packet: 4 KiB, regimes: [{from: 0, startup: 1us}]}",
    "faults: {nodes: [5, [1, 2]], links: [[[0, 0], [1, 0]]]}\nrouting: shortest-path",
    "save: links",
    "sweep: {topology.name: [torus, mesh], routing.ties: [plus], traffic.load: {from: 0.1, to: 0.3, step: 0.1}}",
    "sweep: {link: [{latency: 2ns}], traffic.pattern: [{name: hotspot, ranks: [0]}]}",
    JOBS + "sweep: {jobs.a.traffic.load: [0.1]}",
]
WRONG = [
    "modle: flit",
    "model: flits",
    "study: trafic",
    "link: {bandwith: 1GB/s}",
    "link: {bandwidth: 200}",
    "link: {latency: 5}",
    "link: {latency: 5KiB}",
    "router: {flit: 16kb}",
    "router: {vcs: 0}",
    "router: {vcs: 1.5}",
    "topology: {name: tours, dims: [4, 4]}",
    "topology: {name: torus, dim: [4, 4]}",
    "topology: {name: torus, dims: [4, 4], h: 2}",
    "topology: {dimz: [4, 4]}",
    "traffic: {pattern: unifrom}",
    COLLECTIVE + "host: {regimes: [{start: 1us}]}",
    "faults: {links: [[0, 1, 2]]}",
    "save: [link]",
    "sweep: {traffic.lod: [0.1]}",
    "sweep: {routing: [dor, dorr]}",
    "sweep: {routing.tie: [plus]}",
    "sweep: {traffic.load: 0.1}",
    "sweep: {traffic.load: {from: 0.1, to: 0.3}}",
    "jobs: [{name: a, trafic: {load: 0.1}}]",
    JOBS + "sweep: {jobs.a.traffic.lod: [0.1]}",
]


class Schema(unittest.TestCase):
    def accepts(self, text: str) -> None:
        self.assertEqual([error.message for error in VALIDATOR.iter_errors(yaml.safe_load(text))], [], text)

    def test_it_is_a_schema(self) -> None:
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_it_accepts_every_shipped_file(self) -> None:
        files = [*SOURCE.glob("configs/*.yaml"), *SOURCE.glob("experiments/*/*.yaml")]
        self.assertGreater(len(files), 40)
        for file in files:
            self.accepts(file.read_text())

    def test_it_accepts_the_starters(self) -> None:
        kinds = re.findall(r"^study (\S+)$", output(TORFLY, "list", "study"), re.MULTILINE)
        self.assertIn("traffic", kinds)
        for kind in kinds:
            self.accepts(output(TORFLY, "new", kind))

    def test_it_agrees_with_check(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "study.yaml"
            for change in RIGHT + WRONG:
                with self.subTest(change):
                    study = BASE | yaml.safe_load(change)
                    file.write_text(yaml.safe_dump(study, allow_unicode=True), encoding="utf-8")
                    checked = attempt(TORFLY, "check", file)
                    self.assertEqual(checked.returncode == 0, change in RIGHT, checked.stderr)
                    self.assertEqual(VALIDATOR.is_valid(study), change in RIGHT)

    def test_keys_have_their_help_and_default(self) -> None:
        name = SCHEMA["properties"]["link"]["properties"]["bandwidth"]["$ref"].split("/")[-1]
        self.assertEqual(SCHEMA["definitions"][name]["default"], "16GB/s")
        self.assertIn("each way", SCHEMA["definitions"][name]["description"])


if __name__ == "__main__":
    unittest.main()
