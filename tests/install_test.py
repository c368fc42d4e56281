"""Unpacks the Debian package into a temporary prefix, and builds and runs docs/example against it."""
import csv
import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from scripted import BUILD, SOURCE, attempt, output

SCRATCH = tempfile.TemporaryDirectory(prefix="torfly-test-")
ROOT = Path(SCRATCH.name).resolve()
PREFIX = ROOT / "moved prefix"
TORFLY = PREFIX / "bin/torfly"
SHIPPED = PREFIX / "share/torfly"
RELAY = SHIPPED / "docs/example/relay.yaml"
PLUGIN = ROOT / "example/libclique.so"
# Packing such a build is slow.
SANITIZED = "-fsanitize" in os.environ.get("CXXFLAGS", "")
# Three steps, each a start-up, two host links, two links, three routers and 16 kB at 16 GB/s.
RELAY_NS = 3 * (1000 + 2 * 1 + 2 * 50 + 3 * 4 + 16000 / 16)


def setUpModule() -> None:
    unittest.addModuleCleanup(SCRATCH.cleanup)
    if SANITIZED:
        output("cmake", "--install", BUILD, "--prefix", ROOT / "usr")
    else:
        output("cpack", "-B", ROOT, "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd")
        output("dpkg-deb", "--extract", *ROOT.glob("torfly_*.deb"), ROOT)
    (ROOT / "usr").rename(PREFIX)
    output("cmake", "-G", "Ninja", "-S", RELAY.parent, "-B", PLUGIN.parent, f"-DCMAKE_PREFIX_PATH={PREFIX}",
           "-DCMAKE_CXX_VISIBILITY_PRESET=hidden")
    output("cmake", "--build", PLUGIN.parent)


class Installed(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=ROOT))

    def write(self, name: str, content: bytes) -> Path:
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def first_row(self, *arguments: str | Path) -> dict[str, str]:
        output(TORFLY, "run", *arguments, "--out", "out", "--no-plots", cwd=self.folder)
        return next(csv.DictReader((self.folder / "out/results.csv").read_text().splitlines()))

    def refuses(self, cause: str, *arguments: str | Path) -> None:
        done = attempt(TORFLY, *arguments, cwd=self.folder)
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (2, "", 1), done.stderr)
        self.assertIn(cause, done.stderr)

    def test_nothing_leads_back_to_the_checkout(self) -> None:
        texts = [file.read_text() for file in PREFIX.rglob("*.cmake")]
        texts += [output("readelf", "--dynamic", file) for file in (TORFLY, *PREFIX.rglob("*.so"))]
        texts += [str(file.resolve(strict=True)) for file in PREFIX.rglob("*") if file.is_symlink()]
        for text in texts:
            # Only a whole path counts: a checkout in /torfly is not lib/torfly.
            self.assertNotRegex(text, f"(?<![\\w.}}])({re.escape(str(SOURCE))}/|{re.escape(str(BUILD))})")

    def test_machines_are_found_by_name_and_by_relative_path(self) -> None:
        study = "study: link-load\ninclude: {}\n"
        self.write("named.yaml", study.format("tpu-v4").encode())
        relative = SHIPPED / "experiments/relative.yaml"
        relative.write_text(study.format("../configs/tpu-v4.yaml"))
        for file in (self.folder / "named.yaml", relative):
            # All-to-all on a k-ary n-cube loads each link with k^(n+1) / 8.
            self.assertEqual(float(self.first_row(file)["max_load"]), 4**4 / 8)

    def test_cbc_is_found(self) -> None:
        self.write("s.yaml", b"study: placement\ntopology: {name: torus, dims: 5x5x5}\nresources: search")
        self.assertIn("Cbc", self.first_row("s.yaml")["note"])

    def test_the_command_runs_a_plugins_entries(self) -> None:
        shutil.copy(PLUGIN, self.folder / "here.so")
        self.assertAlmostEqual(float(self.first_row("--plugin", "here.so", RELAY)["time_ns"]), RELAY_NS)
        loads = self.first_row(RELAY.with_name("to-first.yaml"), "--plugin", PLUGIN, "--plugin", PLUGIN)
        self.assertEqual(float(loads["max_load"]), 3)
        for command in ("list", "schema"):
            self.assertIn("via-hub", output(TORFLY, command, "--plugin", PLUGIN))
        self.assertIn("1 point", output(TORFLY, "check", RELAY, "--plugin", PLUGIN))
        hosts = output(TORFLY, "export", RELAY, "--format", "simgrid-hosts", "--plugin", PLUGIN)
        self.assertEqual(len(hosts.split()), 4)

    def test_a_program_runs_a_study(self) -> None:
        printed = output(PLUGIN.with_name("run_study"), RELAY, PLUGIN, cwd=self.folder)
        self.assertAlmostEqual(float(printed.split()[0]), RELAY_NS)
        self.write("s.yaml", b"study: collective\ninclude: tpu-v4\ncollective: {op: broadcast, algorithm: binomial, size: 1}")
        self.assertRegex(output(PLUGIN.with_name("run_study"), "s.yaml", cwd=self.folder), r"^[0-9.]+ ns\n$")

    def test_points_are_reused_only_with_the_same_plugin(self) -> None:
        digests = []
        for padding, reused in ((b"", False), (b"", True), (b"\0", False)):
            plugin = self.write("p.so", PLUGIN.read_bytes() + padding)
            done = attempt(TORFLY, "run", RELAY, "--plugin", "p.so", "--out", "out", "--no-plots", cwd=self.folder)
            self.assertEqual((done.returncode, "Reused" in done.stderr), (0, reused), done.stderr)
            [record] = json.loads((self.folder / "out/run.json").read_text())["plugins"]
            self.assertEqual(record["file"], str(plugin))
            digests.append(record["digest"])
        self.assertTrue(digests[0] == digests[1] != digests[2])

    def test_bad_plugins_get_one_message(self) -> None:
        content = PLUGIN.read_bytes()
        self.write("copy.so", content)
        self.write("old.so", re.sub(rb"(plug-in mark:)\d\.\d", rb"\g<1>0.0", content))
        self.write("capital.so", content.replace(b"via-hub\0", b"Via_Hub\0"))
        self.write("short.so", content[: content.index(b"plug-in mark:") + 64])
        self.refuses("'clique' is unknown", "check", RELAY)
        self.refuses("libm.so.6: there is no such plug-in", "list", "--plugin", "libm.so.6")
        self.refuses("is not a torfly plug-in", "list", "--plugin", RELAY)
        self.refuses("is not a torfly plug-in", "list", "--plugin", next(PREFIX.rglob("libtorfly_cbc.so")))
        self.refuses("old.so: was built for torfly '0.0", "list", "--plugin", "old.so")
        self.refuses("short.so: is cut short", "list", "--plugin", "short.so")
        self.refuses("'Via_Hub' cannot be named in a study", "list", "--plugin", "capital.so")
        self.refuses("copy.so: topology 'clique' is registered twice", "list", "--plugin", PLUGIN, "--plugin", "copy.so")

    def test_the_command_exports_every_function(self) -> None:
        def functions(*arguments: str | Path) -> set[str]:
            return set(re.findall(r" T (_ZNK?6torfly\S+)", output("nm", *arguments)))

        in_libraries = functions(*PREFIX.rglob("*.a"))
        self.assertGreater(len(in_libraries), 100)
        self.assertEqual(in_libraries - functions("--dynamic", TORFLY), set())

    @unittest.skipIf(SANITIZED, "it is not packed")
    def test_the_deb_has_everything_and_declares_what_it_needs(self) -> None:
        [deb] = ROOT.glob("torfly_*.deb")
        contents = output("dpkg-deb", "--contents", deb)
        for part in ("./usr/bin/torfly\n", "/libtorfly_simgrid.so", "/libtorfly_cbc.so", "/libtorfly_study.a",
                     "/torfly-config.cmake", "/torfly-machines -> ", "./usr/include/torfly/study.hpp",
                     "/configs/bluegene-l.yaml", "/alltoall.yaml", "./usr/share/man/man1/torfly.1"):
            self.assertIn(part, contents)
        depends = output("dpkg-deb", "--field", deb, "Depends")
        for package in ("gnuplot-nox", "fonts-dejavu-core", "libsimgrid", "libcbc", "libyaml-cpp", "libfmt", "libcsv", "libpugixml"):
            self.assertIn(package, depends)


if __name__ == "__main__":
    unittest.main()
