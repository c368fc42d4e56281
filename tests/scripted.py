"""What the tests that drive other tools share."""
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ["TORFLY_BUILD"])


def attempt(*command: str | Path, cwd: Path = BUILD) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


def output(*command: str | Path, cwd: Path = BUILD) -> str:
    done = attempt(*command, cwd=cwd)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout
