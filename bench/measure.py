"""Times willrun beside actionlint and zizmor, and prints Markdown tables. Start it through bench/run."""

import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import variants

ACTIONLINT = ["actionlint", "-shellcheck=", "-pyflakes="]
ZIZMOR = ["zizmor", "--offline", str(variants.WORKFLOWS)]
HOOK = ["check", "--staged", "--since", "HEAD"]


@dataclass
class Measurement:
    wall_ms: float
    cpu_ms: float
    megabytes: float


def peak_megabytes(command: list[str], checkout: Path) -> float:
    result = subprocess.run(["/usr/bin/time", "--format=%M", *command], cwd=checkout, capture_output=True, check=False)
    # Each of the tools has statuses for findings, which hyperfine is told to pass over. A failure is not timed.
    if result.returncode == 2 or result.returncode > 125:
        sys.exit(f"bench: `{shlex.join(command)}` failed in {checkout}: {result.stderr.decode(errors='replace')}")
    return int(result.stderr.split()[-1]) * 1024 / 1e6


def measure(command: list[str], checkout: Path) -> Measurement:
    megabytes = peak_megabytes(command, checkout)
    with tempfile.NamedTemporaryFile() as export:
        options = ["--shell=none", "--ignore-failure", "--warmup=2", "--runs=10", f"--export-json={export.name}"]
        subprocess.run(["hyperfine", *options, shlex.join(command)], cwd=checkout, capture_output=True, check=True)
        result = json.loads(Path(export.name).read_text(encoding="utf-8"))["results"][0]
    return Measurement(result["median"] * 1000, (result["user"] + result["system"]) * 1000, megabytes)


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def compare_commands(willrun: str, checkout: Path, scratch: Path) -> None:
    files = variants.tracked_files(checkout)
    workflow = next(path for path in files if variants.is_workflow(path))
    source = next(path for path in files if path.suffix in (".c", ".cpp", ".go", ".java", ".rs", ".ts"))
    cases = [
        ("zizmor", ZIZMOR, checkout),
        ("`check`", [willrun, "check"], checkout),
        ("`plan` for one file", [willrun, "plan", "--changed", str(source)], checkout),
        ("The hook, for a source file", [willrun, *HOOK], variants.stage_edit(checkout, scratch / "source", source)),
        ("The hook, for a workflow", [willrun, *HOOK], variants.stage_edit(checkout, scratch / "workflow", workflow)),
        ("`report`", [willrun, "report", "-o", "-"], checkout),
    ]
    rows = [("actionlint", measure(ACTIONLINT, checkout))]
    rows += [(name, measure(command, place)) for name, command, place in cases]
    print_heading("Command", "Wall ms", "CPU ms", "Peak MB", "Times actionlint")
    for name, row in rows:
        ratio = row.wall_ms / rows[0][1].wall_ms
        print_row(name, f"{row.wall_ms:.0f}", f"{row.cpu_ms:.0f}", f"{row.megabytes:.0f}", f"{ratio:.1f}")


def compare_sizes(willrun: str, checkout: Path, scratch: Path) -> None:
    larger = {
        "Ten times the workflows and scripts": variants.multiply_ci(checkout, scratch / "ci"),
        "Ten times the tracked files": variants.multiply_files(checkout, scratch / "files"),
    }
    usual = measure([willrun, "check"], checkout)
    print_heading("`check` on", "Wall ms", "Times the time", "Peak MB", "Times the memory")
    for name, copy in larger.items():
        row = measure([willrun, "check"], copy)
        time, memory = row.wall_ms / usual.wall_ms, row.megabytes / usual.megabytes
        print_row(name, f"{row.wall_ms:.0f}", f"{time:.1f}", f"{row.megabytes:.0f}", f"{memory:.1f}")


def compare_repositories(willrun: str, checkouts: list[Path]) -> None:
    print_heading("Repository", "`check` ms", "actionlint ms", "Within 100 ms or 3 times actionlint")
    for checkout in checkouts:
        ours, theirs = measure([willrun, "check"], checkout).wall_ms, measure(ACTIONLINT, checkout).wall_ms
        print_row(checkout.name, f"{ours:.0f}", f"{theirs:.0f}", "yes" if ours <= max(100, 3 * theirs) else "no")


def main(willrun: str, *places: str) -> None:
    checkouts = [Path(place).resolve() for place in places]
    for checkout in checkouts:
        if not (checkout / ".git").is_dir() or not (checkout / variants.WORKFLOWS).is_dir():
            sys.exit(f"bench: {checkout} is not the top of a clone with workflows")
    with tempfile.TemporaryDirectory() as scratch:
        compare_commands(willrun, checkouts[0], Path(scratch))
        compare_sizes(willrun, checkouts[0], Path(scratch))
    compare_repositories(willrun, checkouts)


if __name__ == "__main__":
    main(*sys.argv[1:])
