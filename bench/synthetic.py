"""Repositories that grow in one way, for the benchmarks."""

from collections.abc import Callable
from pathlib import Path

import variants

Files = dict[str, str]
STEPS = "runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n      - "


def with_packages(count: int) -> Files:
    """A Cargo workspace that is a binary tree, built whole behind a filter that lists two thirds of it."""
    listed = ", ".join(f"crates/c{number}/**" for number in range(count) if number % 3)
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\n',
        ".github/workflows/ci.yml": f"on: {{pull_request: {{paths: [{listed}]}}}}\n"
        f"jobs:\n  test:\n    {STEPS}run: cargo test --workspace\n",
    }
    for number in range(count):
        needs = f'c{number // 2} = {{ path = "../c{number // 2}" }}\n' if number else ""
        files[f"crates/c{number}/Cargo.toml"] = f'[package]\nname = "c{number}"\n[dependencies]\n{needs}'
        files[f"crates/c{number}/src/lib.rs"] = ""
    return files


def with_gated_jobs(count: int) -> Files:
    """One workflow, in which each job has a filter of its own in dorny/paths-filter, and a script."""
    numbers = range(count)
    outputs = "".join(f"      p{number}: ${{{{ steps.filter.outputs.p{number} }}}}\n" for number in numbers)
    filters = "".join(f"            p{number}: [part{number}/**]\n" for number in numbers)
    jobs = "".join(
        f"  test{number}:\n    needs: changes\n    if: needs.changes.outputs.p{number} == 'true'\n"
        f"    {STEPS}run: bash part{number}/test.sh\n"
        for number in numbers
    )
    workflow = (
        f"on: pull_request\njobs:\n  changes:\n    outputs:\n{outputs}    {STEPS}uses: dorny/paths-filter@v4\n"
        f"        id: filter\n        with:\n          filters: |\n{filters}{jobs}"
    )
    return {".github/workflows/ci.yml": workflow} | {f"part{number}/test.sh": "make test\n" for number in numbers}


def with_findings(count: int) -> Files:
    """Workflows whose filters each leave out the script that they run."""
    files = {}
    for number in range(count):
        name = f".github/workflows/w{number}.yml"
        files[name] = (
            f"on: {{pull_request: {{paths: [{name}, part{number}/**]}}}}\n"
            f"jobs:\n  test:\n    {STEPS}run: bash ci/test{number}.sh\n"
        )
        files[f"ci/test{number}.sh"] = f"pytest part{number}\n"
        files[f"part{number}/test_it.py"] = "def test_it(): pass\n"
    return files


REPOSITORIES: dict[str, Callable[[int], Files]] = {
    "Packages": with_packages,
    "Gated jobs": with_gated_jobs,
    "Findings": with_findings,
}


def write(files: Files, folder: Path) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    variants.git(folder, "init", "--quiet")
    variants.git(folder, "add", "--all")
    return folder
