"""Copies of a checkout for the benchmarks: with an edit staged, or ten times as large."""

import re
import shutil
import subprocess
from pathlib import Path

WORKFLOWS = Path(".github/workflows")
COPIES = range(1, 10)
# A copy keeps the checkout's configuration, which must not start any program.
GIT = ["git", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"]


def git(checkout: Path, *arguments: str) -> str:
    return subprocess.run([*GIT, "-C", str(checkout), *arguments], check=True, capture_output=True, text=True).stdout


def tracked_files(checkout: Path) -> list[Path]:
    paths = [Path(name) for name in git(checkout, "ls-files", "-z").split("\0") if name]
    return [path for path in paths if (checkout / path).is_file() and not (checkout / path).is_symlink()]


def is_workflow(path: Path) -> bool:
    return path.parent == WORKFLOWS and path.suffix in (".yml", ".yaml")


def copy_of(checkout: Path, copy: Path) -> Path:
    shutil.copytree(checkout, copy, symlinks=True)
    return copy


def staged_edit(file: Path) -> list[str]:
    """A command that gives the file a text which it has never had, and stages it."""
    return ["sh", "-c", 'printf "\\n# Edit %s\\n" $$ >>"$0" && "$@" add -- "$0"', str(file), *GIT]


def multiply_ci(checkout: Path, copy: Path) -> Path:
    """Each copy of a workflow or shell script names copies of the others, so that no work can be shared between them."""
    copy_of(checkout, copy)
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
    copy_of(checkout, copy)
    originals = tracked_files(checkout)
    for number in COPIES:
        for path in originals:
            twin = copy / f"copy{number}" / path
            twin.parent.mkdir(parents=True, exist_ok=True)
            twin.touch()
    git(copy, "add", "--all", "--force")
    return copy
