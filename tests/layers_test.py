"""The layers import one way, by their includes and by the symbols that they link."""
import re
import unittest
from pathlib import Path

from scripted import BUILD, SOURCE, output

BELOW = {
    "core": set[str](),
    "model": {"core"},
    "analysis": {"core", "model"},
    "engine": {"core", "model"},
    "study": {"core", "model", "analysis", "engine"},
    "report": {"core"},
    "cli": {"core", "model", "analysis", "engine", "study", "report"},
}
EXTENSIONS = ("topologies", "algorithms")


def includes(folder: Path) -> list[tuple[Path, str]]:
    found = [(file, name) for file in folder.rglob("*.[ch]pp") for name in re.findall(r'#include "(.+?)"', file.read_text())]
    assert found, folder
    return found


def symbols(layer: str, types: str) -> set[str]:
    archive = BUILD / (layer if layer in EXTENSIONS else "src") / f"libtorfly_{layer}.a"
    return set(re.findall(rf"^.{{16}} [{types}] (.+)$", output("nm", "--demangle", archive), re.MULTILINE))


class Layers(unittest.TestCase):
    def test_private_headers_come_from_below(self) -> None:
        for layer, below in BELOW.items():
            for file, name in includes(SOURCE / "src" / layer):
                self.assertIn(name.split("/")[0], below | {layer, "torfly"}, file)

    def test_extensions_and_public_headers_see_nothing_private(self) -> None:
        for folder in (*EXTENSIONS, "include"):
            for file, name in includes(SOURCE / folder):
                beside = (file.parent / name).resolve()
                own = beside.is_file() and beside.is_relative_to(SOURCE / folder)
                self.assertTrue(own or name.startswith("torfly/"), f"{file} includes {name}")

    def test_calls_through_public_headers_go_down_too(self) -> None:
        layers = [layer for layer in BELOW if layer != "cli"]
        defined = {layer: symbols(layer, "TDBR") for layer in layers}
        for layer in layers:
            needed = symbols(layer, "U")
            self.assertTrue(needed & defined["core"], layer)
            for other in set(layers) - BELOW[layer] - {layer}:
                self.assertEqual(needed & defined[other], set(), f"{layer} calls {other}")


if __name__ == "__main__":
    unittest.main()
