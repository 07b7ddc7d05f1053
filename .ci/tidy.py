"""Runs clang-tidy once on every source file of a build; kernels, compiled several times, in their widest form."""

import json
import subprocess
import sys
from pathlib import Path


def main(build: Path) -> int:
    commands = json.loads((build / "compile_commands.json").read_text())
    last_of_each = {command["file"]: command for command in commands}
    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps(list(last_of_each.values())))
    return subprocess.call(["run-clang-tidy", "-quiet", "-p", folder])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
