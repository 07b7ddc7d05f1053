"""Runs clang-tidy once on every source file of a build; kernels, compiled several times, in their widest form."""

import json
import subprocess
import sys
from pathlib import Path


def main(build: Path, arguments: list[str]) -> int:
    commands = json.loads((build / "compile_commands.json").read_text())
    last_of_each = {command["file"]: command for command in commands}
    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps(list(last_of_each.values())))
    # The compiler finds the headers of its own environment unasked, so the commands do not name them.
    headers = Path(commands[0]["command"].split()[0]).parents[1] / "include"
    return subprocess.call(["run-clang-tidy", "-quiet", "-p", folder, f"-extra-arg=-idirafter{headers}", *arguments])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
