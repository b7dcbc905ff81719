"""Makes a repository's last commits again, and compares each answer from the cache with that of --no-cache.

Usage: python3 bench/replay_cache.py WILLRUN COUNT CHECKOUT...    The checkouts are not changed.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from variants import GIT, git

COMMANDS = {
    "hook": ["check", "--staged", "--since", "HEAD"],
    "check": ["check", "--format", "json"],
    "plan": ["plan", "--changed", "README.md"],
}


def answer(command: list[str], clone: Path) -> tuple[int, bytes, bytes]:
    result = subprocess.run(command, cwd=clone, capture_output=True, check=False)
    return result.returncode, result.stdout, result.stderr


def written(clone: Path) -> set[tuple[str, int]]:
    return {(file.name, file.stat().st_mtime_ns) for file in clone.glob(".git/willrun-cache/*")}


def replay(willrun: str, count: int, checkout: Path, clone: Path) -> int:
    """Returns how many answers differ."""
    git(checkout, "clone", "--quiet", "--shared", "--no-checkout", ".", str(clone))
    commits = git(checkout, "rev-list", "--first-parent", "--reverse", f"--max-count={count + 1}", "HEAD").split()
    recalled = dict.fromkeys(COMMANDS, 0)
    differences = 0
    for parent, commit in zip(commits, commits[1:]):
        git(clone, "update-ref", "--no-deref", "HEAD", parent)
        git(clone, "read-tree", "--reset", commit)
        # A partial clone lacks some blobs, and so some files.
        subprocess.run([*GIT, "clean", "-fdxq"], cwd=clone, check=True)
        subprocess.run([*GIT, "checkout-index", "--all", "--force", "--index"], cwd=clone, capture_output=True, check=False)
        for name, arguments in COMMANDS.items():
            before = written(clone)
            cached = answer([willrun, *arguments], clone)
            recalled[name] += bool(before) and written(clone) == before
            if cached != answer([willrun, *arguments, "--no-cache"], clone):
                differences += 1
                print(f"{checkout.name}: {name} differs at {commit}")
    hits = ", ".join(f"{name} {number}" for name, number in recalled.items())
    print(f"{checkout.name}: {len(commits) - 1} commits, {differences} differences; not written to by: {hits}", flush=True)
    return differences


def main(willrun: str, count: str, *places: str) -> None:
    differences = 0
    for place in places:
        with tempfile.TemporaryDirectory() as scratch:
            differences += replay(str(Path(willrun).resolve()), int(count), Path(place).resolve(), Path(scratch))
    sys.exit(differences > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
