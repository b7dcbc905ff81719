"""Copies of a checkout for the benchmarks: with an edit staged, or ten times as large."""

import re
import shutil
import subprocess
from pathlib import Path

WORKFLOWS = Path(".github/workflows")
COPIES = range(1, 10)


def git(checkout: Path, *arguments: str) -> str:
    # A copy keeps the checkout's configuration, which must not start any program.
    command = ["git", "-C", str(checkout), "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def tracked_files(checkout: Path) -> list[Path]:
    paths = [Path(name) for name in git(checkout, "ls-files", "-z").split("\0") if name]
    return [path for path in paths if (checkout / path).is_file() and not (checkout / path).is_symlink()]


def is_workflow(path: Path) -> bool:
    return path.parent == WORKFLOWS and path.suffix in (".yml", ".yaml")


def stage_edit(checkout: Path, copy: Path, file: Path) -> Path:
    shutil.copytree(checkout, copy, symlinks=True)
    with (copy / file).open("a", encoding="utf-8") as edited:
        edited.write("\n# An edit.\n")
    git(copy, "add", "--", str(file))
    return copy


def multiply_ci(checkout: Path, copy: Path) -> Path:
    """Each copy of a workflow or shell script names copies of the others, so that no work can be shared between them."""
    shutil.copytree(checkout, copy, symlinks=True)
    originals = [path for path in tracked_files(checkout) if is_workflow(path) or path.suffix == ".sh"]
    names = re.compile(r"(?<![\w.-])(?:{})\b".format("|".join(re.escape(path.name) for path in originals)))
    for number in COPIES:
        for path in originals:
            text = (checkout / path).read_text(encoding="utf-8", errors="surrogateescape")
            twin = copy / path.with_name(f"c{number}{path.name}")
            twin.write_text(names.sub(rf"c{number}\g<0>", text), encoding="utf-8", errors="surrogateescape")
    git(copy, "add", "--all", "--force")
    return copy


def multiply_files(checkout: Path, copy: Path) -> Path:
    """The new files are empty, and lie in nine more trees of the same shape."""
    shutil.copytree(checkout, copy, symlinks=True)
    originals = tracked_files(checkout)
    for number in COPIES:
        for path in originals:
            twin = copy / f"copy{number}" / path
            twin.parent.mkdir(parents=True, exist_ok=True)
            twin.touch()
    git(copy, "add", "--all", "--force")
    return copy
