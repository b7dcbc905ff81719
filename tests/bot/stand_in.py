"""A stand-in for GitHub: its comments API on loopback, and a pull request checked out as Actions does it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

ROOT = Path(__file__).resolve().parents[2]
MARKER = "<!-- willrun:comment -->"
BOT = "github-actions[bot]"
TOKEN = "dummy-token"
COMMENTS = "/repos/acme/widgets/issues/7/comments"
NEW_TEST = {"models/tests/test_new.py": "def test_new(): pass\n"}


@dataclass
class Reply:
    status: int
    body: Any
    headers: dict[str, str] = field(default_factory=dict)


DENIED = Reply(403, {"message": "Resource not accessible by integration"}, {"x-ratelimit-remaining": "990"})


class Api(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.comments: list[dict[str, Any]] = []
        self.requests: list[str] = []
        self.login = BOT
        self.read_only = False
        # Replies that the next requests of a method get instead of the usual ones.
        self.scripted: dict[str, list[Reply]] = {}

    def add(self, login: str, body: str) -> dict[str, Any]:
        self.comments.append({"id": 3_000_000_000 + len(self.comments), "user": {"login": login}, "body": body})
        return self.comments[-1]

    def writes(self) -> list[str]:
        return [request for request in self.requests if not request.startswith("GET")]

    def page(self, query: dict[str, list[str]]) -> Reply:
        size, number = int(query.get("per_page", ["30"])[0]), int(query.get("page", ["1"])[0])
        links = [f'<{self.url}{COMMENTS}?per_page={size}&page=1>; rel="first"']
        if number * size < len(self.comments):
            links.append(f'<{self.url}{COMMENTS}?per_page={size}&page={number + 1}>; rel="next"')
        return Reply(200, self.comments[(number - 1) * size : number * size], {"Link": ", ".join(links)})

    def answer(self, method: str, target: str, body: bytes) -> Reply:
        url = urlsplit(target)
        if self.scripted.get(method):
            return self.scripted[method].pop(0)
        if (method, url.path) == ("GET", "/user"):
            return DENIED if self.login.endswith("[bot]") else Reply(200, {"login": self.login})
        if (method, url.path) == ("GET", COMMENTS):
            return self.page(parse_qs(url.query))
        if self.read_only:
            return DENIED
        if (method, url.path) == ("POST", COMMENTS):
            return Reply(201, self.add(self.login, json.loads(body)["body"]))
        for comment in self.comments:
            if (method, url.path) == ("PATCH", f"/repos/acme/widgets/issues/comments/{comment['id']}"):
                comment["body"] = json.loads(body)["body"]
                return Reply(200, comment)
        return Reply(404, {"message": "Not Found"})


class Handler(BaseHTTPRequestHandler):
    server: Api

    def read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:size]
        self.rfile.readline()
        return body

    def do_GET(self) -> None:
        body = self.read_body()
        self.server.requests.append(f"{self.command} {self.path}")
        if self.headers.get("Authorization", "").endswith(f" {TOKEN}"):
            reply = self.server.answer(self.command, self.path, body)
        else:
            reply = Reply(401, {"message": "Bad credentials"})
        content = json.dumps(reply.body).encode()
        self.send_response(reply.status)
        headers = {"Content-Type": "application/json", "Content-Length": str(len(content)), **reply.headers}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass


class PullRequestTest(unittest.TestCase):
    """Gives each test the example repository, a server, and an environment that holds nothing of the caller's."""

    program = Path()

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.api = Api()
        threading.Thread(target=self.api.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.api.server_close)
        self.addCleanup(self.api.shutdown)
        self.origin, self.workspace = self.folder / "origin", self.folder / "workspace"
        self.summary = self.folder / "summary.md"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GH_NO_UPDATE_NOTIFIER": "1",
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": self.api.url,
            "GITHUB_EVENT_NAME": "pull_request",
            "GITHUB_EVENT_PATH": str(self.folder / "event.json"),
            "GITHUB_REPOSITORY": "acme/widgets",
            "GITHUB_STEP_SUMMARY": str(self.summary),
        }
        shutil.copytree(ROOT / "testdata/backends", self.origin)
        self.git("init", "--initial-branch=main")
        self.commit({})

    def git(self, *arguments: str) -> str:
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
        done = subprocess.run(command, cwd=self.origin, env=self.environment, capture_output=True, check=True)
        return done.stdout.decode().strip()

    def commit(self, files: dict[str, str]) -> str:
        for name, text in files.items():
            (self.origin / name).parent.mkdir(parents=True, exist_ok=True)
            (self.origin / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=change")
        return self.git("rev-parse", "HEAD")

    def open_pull_request(
        self,
        files: dict[str, str],
        labels: tuple[str, ...] = (),
        head_repository: str = "acme/widgets",
        depth: int = 2,
    ) -> None:
        """The base moves on meanwhile, with a file that would be a gap if it were taken for part of the change."""
        self.git("checkout", "--detach", "main")
        base = self.git("rev-parse", "HEAD")
        head = self.commit(files)
        self.git("checkout", "-B", "merge", "main")
        self.commit({"models/tests/test_from_base.py": ""})
        self.git("merge", "--no-ff", "--message=merge", head)
        self.environment["GITHUB_SHA"] = self.git("rev-parse", "HEAD")
        shutil.rmtree(self.workspace, ignore_errors=True)
        self.git("clone", f"--depth={depth}", "--branch=merge", self.origin.as_uri(), str(self.workspace))
        self.event = {
            "action": "labeled" if labels else "synchronize",
            "number": 7,
            "repository": {"full_name": "acme/widgets"},
            "pull_request": {
                "number": 7,
                "draft": False,
                "labels": [{"name": label} for label in labels],
                "base": {"ref": "main", "sha": base, "repo": {"full_name": "acme/widgets"}},
                "head": {"ref": "topic", "sha": head, "repo": {"full_name": head_repository}},
            },
        }
        Path(self.environment["GITHUB_EVENT_PATH"]).write_text(json.dumps(self.event))

    def willrun(self, *arguments: str, status: int = 0, token: str = TOKEN) -> subprocess.CompletedProcess[str]:
        environment = {**self.environment, "GH_TOKEN": token, "GH_ENTERPRISE_TOKEN": token}
        command = [str(self.program), *arguments]
        done = subprocess.run(command, cwd=self.workspace, env=environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done


def main() -> None:
    PullRequestTest.program = Path(sys.argv.pop(1)).resolve()
    unittest.main()
