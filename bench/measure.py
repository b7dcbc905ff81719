"""Times willrun beside actionlint and zizmor, and prints Markdown tables. Start it through bench/run."""

import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import synthetic
import variants

ACTIONLINT = ["actionlint", "-shellcheck=", "-pyflakes="]
ACTIONLINT_WITH_SHELLCHECK = ["actionlint", "-pyflakes="]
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


def measure(command: list[str], checkout: Path, before_each: list[str] | None = None) -> Measurement:
    options = ["--shell=none", "--ignore-failure", "--warmup=1", "--min-runs=5", "--max-runs=20"]
    if before_each:
        options.append(f"--prepare={shlex.join(before_each)}")
    with tempfile.NamedTemporaryFile() as export:
        options.append(f"--export-json={export.name}")
        subprocess.run(["hyperfine", *options, shlex.join(command)], cwd=checkout, capture_output=True, check=True)
        result = json.loads(Path(export.name).read_text(encoding="utf-8"))["results"][0]
    # Last, so that the cache is as warm as it was for the times.
    if before_each:
        subprocess.run(before_each, cwd=checkout, check=True)
    megabytes = peak_megabytes(command, checkout)
    return Measurement(result["median"] * 1000, (result["user"] + result["system"]) * 1000, megabytes)


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def compare_commands(willrun: str, checkout: Path, scratch: Path) -> None:
    copy = variants.copy_of(checkout, scratch / "edited")
    files = variants.tracked_files(copy)
    source = next(path for path in files if path.suffix in (".c", ".cpp", ".go", ".java", ".rs", ".ts"))
    workflow = next(path for path in files if variants.is_workflow(path))
    texts = "".join((copy / path).read_text(errors="replace") for path in files if variants.is_workflow(path))
    script = next(path for path in files if path.suffix == ".sh" and str(path) in texts)
    check, hook, plan = [willrun, "check"], [willrun, *HOOK], [willrun, "plan", "--changed", str(source)]
    linted = [*check, "--with", "shellcheck"]
    peers = {"actionlint": ACTIONLINT, "zizmor": ZIZMOR, "actionlint with shellcheck": ACTIONLINT_WITH_SHELLCHECK}
    # The name, the command, the file that is edited before each run, the peer, and the target as a multiple of that.
    cases: list[tuple[str, list[str], Path | None, str, float | None]] = [
        *((name, command, None, name, None) for name, command in peers.items()),
        ("`check --no-cache`", [*check, "--no-cache"], None, "zizmor", 0.8),
        ("`plan --no-cache` for one file", [*plan, "--no-cache"], None, "actionlint", None),
        ("The hook with `--no-cache`, after an edit to a workflow", [*hook, "--no-cache"], workflow, "actionlint", None),
        ("`check --no-cache --with shellcheck`", [*linted, "--no-cache"], None, "actionlint with shellcheck", None),
        ("`check`, after an edit to a source file", check, source, "actionlint", 1),
        ("`plan` for one file, after an edit to it", plan, source, "actionlint", 1),
        ("The hook, after an edit to a source file", hook, source, "actionlint", 1),
        ("`check`, after an edit to a script", check, script, "actionlint", 3),
        ("`check`, after an edit to a workflow", check, workflow, "actionlint", 3),
        ("The hook, after an edit to a script", hook, script, "actionlint", 3),
        ("The hook, after an edit to a workflow", hook, workflow, "actionlint", 3),
        ("`check --with shellcheck`, after an edit to a workflow", linted, workflow, "actionlint with shellcheck", 0.5),
    ]
    print_heading("Run", "Wall ms", "CPU ms", "Peak MB", "Times the peer", "Target")
    rows: dict[str, Measurement] = {}
    for name, command, edited, peer, target in cases:
        variants.git(copy, "reset", "--quiet", "HEAD", "--", str(source), str(workflow), str(script))
        variants.git(copy, "checkout", "--", str(source), str(workflow), str(script))
        row = rows[name] = measure(command, copy, variants.staged_edit(edited) if edited else None)
        ratio = row.wall_ms / rows[peer].wall_ms
        verdict = "" if target is None else f"{target}, {'met' if ratio <= target else 'missed'}"
        comparison = "" if name == peer else f"{ratio:.2f} of {peer}"
        print_row(name, f"{row.wall_ms:.0f}", f"{row.cpu_ms:.0f}", f"{row.megabytes:.0f}", comparison, verdict)


def compare_sizes(willrun: str, checkout: Path, scratch: Path) -> None:
    pairs = {
        "Workflows and scripts": (checkout, variants.multiply_ci(checkout, scratch / "ci")),
        "Tracked files": (checkout, variants.multiply_files(checkout, scratch / "files")),
    }
    for name, make in synthetic.REPOSITORIES.items():
        small, large = (synthetic.write(make(size), scratch / f"{name} {size}") for size in (100, 1000))
        pairs[f"{name}, from 100"] = (small, large)
    print_heading("Ten times the", "Wall ms", "Times the time", "Peak MB", "Times the memory")
    for name, pair in pairs.items():
        usual, row = (measure([willrun, "check", "--no-cache"], place) for place in pair)
        time, memory = row.wall_ms / usual.wall_ms, row.megabytes / usual.megabytes
        print_row(name, f"{row.wall_ms:.0f}", f"{time:.1f}", f"{row.megabytes:.0f}", f"{memory:.1f}")


def compare_repositories(willrun: str, checkouts: list[Path]) -> None:
    print_heading("Repository", "`check --no-cache` ms", "zizmor ms", "Within 150 ms or zizmor's time")
    for checkout in checkouts:
        ours, theirs = measure([willrun, "check", "--no-cache"], checkout).wall_ms, measure(ZIZMOR, checkout).wall_ms
        print_row(checkout.name, f"{ours:.0f}", f"{theirs:.0f}", "yes" if ours <= max(150, theirs) else "no")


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
