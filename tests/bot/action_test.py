"""Runs the steps of action.yml as a runner would, with PROGRAM as the cached build. Usage: action_test.py PROGRAM"""

import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

import yaml
from stand_in import NEW_TEST, ROOT, TOKEN, PullRequestTest, main

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
BROKEN = {".github/workflows/new.yml": "on: push\njobs:\n  a: {runs-on: ubuntu-latest, needs: b, steps: [{run: ls}]}\n"}


class Action(PullRequestTest):
    def expand(self, text: str) -> str:
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.context[str(match[1])], text)

    def holds(self, condition: str) -> bool:
        """Only comparisons with a string, joined by &&."""
        for comparison in filter(None, condition.split(" && ")):
            name, operator, literal = comparison.split()
            if (self.context.get(name, "") == literal.strip("'")) != {"==": True, "!=": False}[operator]:
                return False
        return True

    def restore(self, step: dict[str, Any]) -> None:
        self.assertTrue(step["uses"].startswith("actions/cache/restore@"), step["uses"])
        folder = Path(self.expand(step["with"]["path"]))
        folder.mkdir(exist_ok=True)
        shutil.copy(self.program, folder / "willrun")
        self.key = self.expand(step["with"]["key"])
        self.context[f"steps.{step['id']}.outputs.cache-hit"] = "true"

    def run_step(self, step: dict[str, Any]) -> subprocess.CompletedProcess[str]:
        self.assertEqual(step["shell"], "bash")
        self.assertNotIn("${{", step["run"])
        files = {name: self.folder / name for name in ("GITHUB_OUTPUT", "GITHUB_PATH")}
        for file in files.values():
            file.write_text("")
        given = {name: self.expand(value) for name, value in step.get("env", {}).items()}
        environment = {**self.environment, **given, **{name: str(file) for name, file in files.items()}}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(command, cwd=self.workspace, env=environment, capture_output=True, text=True, check=False)
        for line in files["GITHUB_OUTPUT"].read_text().splitlines():
            name, value = line.split("=", 1)
            self.context[f"steps.{step['id']}.outputs.{name}"] = value
        self.environment["PATH"] = ":".join([*files["GITHUB_PATH"].read_text().splitlines(), self.environment["PATH"]])
        return done

    def run_action(self, inputs: dict[str, str], event: str = "pull_request", root: Path = ROOT) -> tuple[int, str]:
        self.environment |= {"RUNNER_ARCH": "X64", "RUNNER_TEMP": str(self.folder), "GITHUB_ACTION_PATH": str(root)}
        self.environment.setdefault("RUNNER_OS", "Linux")
        self.environment["GITHUB_SERVER_URL"] = (self.folder / "server").as_uri()
        self.context = {
            "github.action_repository": "maker/willrun",
            "github.token": TOKEN,
            "github.event_name": event,
            "github.event.pull_request.state": "open",
            "github.event.pull_request.base.sha": self.git("rev-parse", "main"),
            "runner.temp": str(self.folder),
        }
        for name, declared in ACTION["inputs"].items():
            self.context[f"inputs.{name}"] = inputs.get(name, self.expand(declared["default"]))
        log = ""
        for step in ACTION["runs"]["steps"]:
            if not self.holds(step.get("if", "")):
                continue
            if "uses" in step:
                self.restore(step)
                continue
            done = self.run_step(step)
            log += done.stdout + done.stderr
            if done.returncode != 0:
                return done.returncode, log
        return 0, log

    def test_defaults_comment_and_never_fail(self) -> None:
        self.open_pull_request(NEW_TEST | BROKEN)
        self.assertEqual(self.run_action({}), (0, "willrun: posted the comment\n"))
        self.assertRegex(self.api.comments[0]["body"], r"(?s)ciflow/trunk.*new\.yml:3")

    def test_fail_on_counts_only_new_findings(self) -> None:
        self.open_pull_request(NEW_TEST)
        self.assertEqual(self.run_action({"comment": "false", "fail-on": "warning"}), (0, ""))
        self.open_pull_request(BROKEN)
        status, log = self.run_action({"comment": "false", "fail-on": "warning"})
        self.assertEqual(status, 1)
        self.assertRegex(log, r"^::error file=\.github/workflows/new\.yml,line=3,")
        self.assertEqual(self.api.requests, [])

    def test_push_only_provides_the_program(self) -> None:
        self.open_pull_request(BROKEN)
        self.assertEqual(self.run_action({"fail-on": "error"}, event="push"), (0, ""))
        self.assertEqual(shutil.which("willrun", path=self.environment["PATH"]), str(self.folder / "willrun/willrun"))

    def test_cache_key_follows_the_sources_only(self) -> None:
        self.open_pull_request({})
        copy = self.folder / "action"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", "build", "node_modules", "docs", "tests"))
        keys = []
        for root in ROOT, copy, copy:
            self.assertEqual(self.run_action({}, event="push", root=root), (0, ""))
            keys.append(self.key)
            if root == copy:
                (copy / "rules/new_rule.cpp").write_text("")
        self.assertEqual(keys[0], keys[1])
        self.assertNotEqual(keys[1], keys[2])

    def release(self) -> Path:
        command = [ROOT / "tests/hook/release", self.program, self.folder / "server/maker/willrun"]
        return Path(subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip())

    def test_a_released_binary_is_taken_on_any_system(self) -> None:
        self.open_pull_request(NEW_TEST)
        self.release()
        self.environment["RUNNER_OS"] = "macOS"
        self.assertEqual(self.run_action({}), (0, "willrun: posted the comment\n"))
        self.assertNotIn("steps.restore.outputs.cache-hit", self.context)

    def test_a_release_that_fails_its_checksum_is_not_run(self) -> None:
        self.open_pull_request({})
        next(self.release().glob("*.tar.gz")).write_text("something else")
        status, log = self.run_action({})
        self.assertEqual(status, 2)
        self.assertIn("does not match its checksum", log)
        self.assertEqual(list((self.folder / "willrun").iterdir()), [])

    def test_a_release_of_other_sources_is_passed_over(self) -> None:
        self.open_pull_request({})
        (self.release() / "SOURCES").write_text("another commit")
        self.assertEqual(self.run_action({}, event="push"), (0, ""))
        self.assertIn("steps.restore.outputs.cache-hit", self.context)

    def test_only_linux_builds(self) -> None:
        self.open_pull_request({})
        self.environment["RUNNER_OS"] = "macOS"
        status, log = self.run_action({})
        self.assertEqual(status, 1)
        self.assertRegex(log, "^::error::.*builds one only on Linux")

    def test_our_workflows_are_clean(self) -> None:
        self.open_pull_request({".github/workflows/willrun.yml": (ROOT / "docs/examples/willrun.yml").read_text()})
        self.assertNotIn("New findings", self.willrun("comment").stdout)
        self.willrun("check", str(ROOT))


if __name__ == "__main__":
    main()
