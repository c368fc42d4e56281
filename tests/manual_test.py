"""Runs the manual's studies and commands as a reader would, page by page, and follows its links."""
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from scripted import BUILD, SOURCE, output

PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md")), *sorted(SOURCE.glob("experiments/**/README.md"))]
# They need a plug-in, and the tests that build theirs run them.
WITH_PLUGINS = {"adding-a-routing.md", "extending.md"}
SEEDS = SOURCE / "tests/fuzz/seeds"
# What the reader is supposed to have.
FILES = {"pingpong.txt": "measurements/osu.txt", "torus.cfg": "booksim/torus.cfg", "app.trace": "simgrid-trace/messages.txt"}
SOME_STUDY = "study: link-load\ntopology: {name: torus, dims: 4x4}\n"


def reductions(study: str) -> str:
    """Whole curves, and a thousand hosts in the flow model, would take minutes."""
    if "study: traffic" in study:
        io = " --set io.load=0.01" if "\nio:" in study else ""
        return "--set traffic.load=0.02 --set traffic.warmup=500 --set traffic.cycles=500" + io
    return "--set model=analytic --set collective.size=1KiB" if "p: 4, a: 8" in study and "study: collective" in study else ""


class Reader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.commands = 0
        self.studies = 0
        for name, seed in FILES.items():
            shutil.copy(SEEDS / seed, folder / name)
        (folder / "study.yaml").write_text(SOME_STUDY)
        self.not_run: Path | None = None

    def shell(self, line: str) -> None:
        def reduce(run: re.Match[str]) -> str:
            study = self.folder / run[1]
            if study == self.not_run:
                self.not_run = None
            return f"{run[0]} {reductions(study.read_text())}"

        path = f"PATH={BUILD}{os.pathsep}{os.environ['PATH']}"
        output("env", path, "bash", "-ec", re.sub(r"torfly run (\S+\.yaml)", reduce, line), cwd=self.folder)

    def finish_study(self) -> None:
        """One that the page gives no command for."""
        if self.not_run:
            self.shell(f"torfly run {self.not_run.name} --no-plots")

    def read(self, page: Path) -> None:
        for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S):
            if language == "yaml" and re.search("^study:", text, re.M):
                self.finish_study()
                named = re.match(r"# (\S+\.yaml)\n", text)
                self.not_run = self.folder / (named[1] if named else "study.yaml")
                self.not_run.write_text(text)
                self.studies += 1
            elif language == "sh":
                for line in re.findall("^torfly .*", text, re.M):
                    self.shell(line)
                    self.commands += 1
        self.finish_study()


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_every_study_and_command_succeeds(self) -> None:
        studies = commands = 0
        for page in PAGES:
            if page.name not in WITH_PLUGINS:
                with self.subTest(page=page.name), tempfile.TemporaryDirectory(prefix="torfly-test-") as folder:
                    reader = Reader(Path(folder))
                    reader.read(page)
                    studies += reader.studies
                    commands += reader.commands
        self.assertGreaterEqual(studies, 25)
        self.assertGreaterEqual(commands, 15)

    def test_every_link_leads_somewhere(self) -> None:
        broken = []
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / file if file else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.relative_to(SOURCE)}: {file}#{anchor}")
        self.assertEqual(broken, [])


if __name__ == "__main__":
    unittest.main()
