#!/usr/bin/env python3
"""Draw warnings for a reader to judge, as Markdown on standard output. docs/accuracy.md has the method.

A mistake is drawn as one warning, and shown with its copies.
The draw is seeded by each repository's name, so the same program and commits give the same sample.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

Finding = dict[str, Any]


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)}: {done.stderr.strip()}")
    return done.stdout


def describe(finding: Finding, copies: list[Finding]) -> str:
    lines = [f"{finding['file']}:{finding['line']}: {finding['severity']}: {finding['message']} [{finding['rule']}]"]
    lines += [f"  {link['file']}:{link['line']}: {link['text']}" for link in finding["evidence"]]
    lines.append(f"  help: {finding['help']}")
    lines += [f"  also: {copy['file']}:{copy['line']}: {copy['message']}" for copy in copies]
    return "\n".join(f"    {line}" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("willrun")
    parser.add_argument("clones", type=Path, help="a folder of git clones, each at OWNER+NAME or OWNER+NAME/repo")
    parser.add_argument("repositories", nargs="+", metavar="OWNER/NAME@COMMIT")
    parser.add_argument("--most", type=int, default=8, help="warnings from each repository (default: 8)")
    options = parser.parse_args()
    number = 0
    for repository in options.repositories:
        name, _, commit = repository.partition("@")
        clone = options.clones / name.replace("/", "+")
        clone = clone / "repo" if (clone / "repo").is_dir() else clone
        source = ["--rev", commit, "--repository", name]
        report = json.loads(
            output_of([options.willrun, "-C", str(clone), "check", *source, "--format", "json", "--fail-on", "never"])
        )
        copies: list[Finding] = [finding for finding in report["findings"] if "copy_of" in finding]
        originals: list[Finding] = [finding for finding in report["findings"] if "copy_of" not in finding]
        findings = sorted(originals, key=lambda finding: str(finding["fingerprint"]))
        drawn = random.Random(name).sample(findings, min(options.most, len(findings)))
        print(f"## {name} at {commit}, as of {report['as_of']}: {len(drawn)} of {len(findings)}\n")
        for finding in drawn:
            number += 1
            own_copies = [copy for copy in copies if copy["rank"] == finding["rank"]]
            print(f"### {number}\n\n{describe(finding, own_copies)}\n")


if __name__ == "__main__":
    main()
