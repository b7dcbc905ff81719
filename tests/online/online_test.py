"""Tests `--online` with the real curl, against an https server on loopback. Usage: online_test.py WILLRUN"""

import gzip
import json
import os
import pty
import shutil
import ssl
import subprocess
import sys
import tempfile
import threading
import unittest
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

WILLRUN = ""
HOST = "127.0.0.1"
ARCHIVE = gzip.compress(b"files")
PAGE = b"\n<!DOCTYPE html><html><body>Not here</body></html>"
HTML = {"Content-Type": "text/html; charset=utf-8"}


@dataclass
class Reply:
    status: int = 200
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    # Whether the body is repeated until the client hangs up.
    endless: bool = False


class Server(ThreadingHTTPServer):
    def __init__(self, certificate: Path, key: Path) -> None:
        super().__init__((HOST, 0), Handler)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"https://{HOST}:{self.server_port}"
        # The last reply for a path is repeated.
        self.replies: dict[str, list[Reply]] = {}
        self.requests: list[tuple[str, Message]] = []


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        self.server.requests.append((self.path, self.headers))
        replies = self.server.replies.get(self.path, [Reply(404)])
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        length = {} if reply.endless else {"Content-Length": str(len(reply.body))}
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in (length | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body)
            while reply.endless:
                self.wfile.write(reply.body)

    def log_message(self, format: str, *args: object) -> None:
        pass


class OnlineTest(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.home)
        certificate, key = self.home / "certificate.pem", self.home / "key.pem"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
        subprocess.run(
            [*request.split(), f"subjectAltName=IP:{HOST}", "-out", certificate, "-keyout", key],
            check=True,
            capture_output=True,
        )
        self.server = Server(certificate, key)
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

        # With no getent, gh or npm on PATH, and curl held to our server, no mistake can reach another host.
        programs = self.home / "bin"
        programs.mkdir()
        (programs / "git").symlink_to(str(shutil.which("git")))
        (programs / "curl").write_text(
            f"#!/bin/sh\nfor last; do :; done\n"
            f'case $last in {self.server.url}/*) exec {shutil.which("curl")} "$@";; esac\n'
            f'echo "$last" >>"$HOME/strays"; exit 6\n'
        )
        (programs / "curl").chmod(0o700)
        self.environment = {"PATH": str(programs), "HOME": str(self.home), "CURL_CA_BUNDLE": str(certificate)}
        self.workflow = self.home / "project/.github/workflows/ci.yml"
        self.workflow.parent.mkdir(parents=True)

    def tearDown(self) -> None:
        self.assertFalse((self.home / "strays").exists())

    def willrun(self, step: str, *arguments: str, stderr: int = subprocess.PIPE) -> subprocess.CompletedProcess[str]:
        job = {"runs-on": "ubuntu-latest", "steps": [{"run": step}]}
        self.workflow.write_text(json.dumps({"on": "push", "jobs": {"a": job}}, indent=2))
        command = [WILLRUN, "-C", str(self.home / "project"), *arguments, "--online"]
        return subprocess.run(
            command, env=self.environment, stdout=subprocess.PIPE, stderr=stderr, text=True, check=False
        )

    def answer(self, step: str, allowed: str = HOST) -> dict[str, str]:
        result = self.willrun(step, "pins", "--format", "json", "--allow-host", allowed)
        (pin,) = (pin for pin in json.loads(result.stdout)["pins"] if pin["name"] == "kit")
        online: dict[str, str] = pin["versions"][0]["online"]
        return online

    def download(self, *replies: Reply, path: str = "/kit-1.0.tar.gz") -> dict[str, str]:
        self.server.replies[path] = list(replies)
        return self.answer(f"curl -O '{self.server.url}{path}'")

    def install(self, version: str, reply: Reply) -> dict[str, str]:
        self.server.replies["/simple/kit/"] = [reply]
        return self.answer(f"pip install --index-url {self.server.url}/simple kit=={version}")

    def test_an_archive_that_comes_as_a_page_is_gone(self) -> None:
        self.assertEqual(self.download(Reply(200, ARCHIVE, HTML)), {"state": "exists"})
        self.assertEqual(self.download(Reply(206, ARCHIVE)), {"state": "exists"})
        self.assertEqual(self.download(Reply(200, PAGE, HTML), path="/kit-1.0.sh")["state"], "unknown")
        self.assertEqual(self.download(Reply(200, PAGE, HTML))["state"], "gone")
        result = self.willrun(f"curl -O {self.server.url}/kit-1.0.tar.gz", "check", "--allow-host", HOST)
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        self.assertIn("answers with a web page instead of the archive", result.stdout)

    def test_only_404_and_410_mean_gone(self) -> None:
        states = {status: self.download(Reply(status, PAGE))["state"] for status in (404, 410, 202, 401, 403, 429)}
        self.assertEqual([status for status, state in states.items() if state != "unknown"], [404, 410])
        self.assertEqual({states[404], states[410]}, {"gone"})

    def test_a_server_error_is_tried_again(self) -> None:
        self.assertEqual(self.download(Reply(503), Reply(200, ARCHIVE))["state"], "exists")

    def test_only_the_first_bytes_are_read(self) -> None:
        self.assertEqual(self.download(Reply(200, ARCHIVE, endless=True))["state"], "exists")
        self.assertEqual(self.server.requests[0][1]["Range"], "bytes=0-511")

    def test_each_redirect_passes_the_rules(self) -> None:
        self.server.replies |= {"/moved": [Reply(200, ARCHIVE)], "/users/sign_in": [Reply(200, PAGE, HTML)]}
        self.assertEqual(self.download(Reply(302, headers={"Location": "moved"}))["state"], "exists")
        port = self.server.server_port
        for location, reason in {
            f"http://{HOST}:{port}/moved": "only https",
            f"https://me:secret@{HOST}:{port}/moved": "credentials",
            "/kit-1.0.tar.gz": "more than 5 times",
            "/users/sign_in": "asks for a login",
        }.items():
            answer = self.download(Reply(302, headers={"Location": location}))
            self.assertEqual(answer["state"], "unknown")
            self.assertIn(reason, answer["reason"])
            self.assertNotIn("secret", answer["reason"])

    def test_nothing_of_the_users_is_sent(self) -> None:
        (self.home / ".curlrc").write_text('netrc\nheader = "X-Mine: 1"\n')
        (self.home / ".netrc").write_text("default login me password secret\n")
        self.server.replies["/moved"] = [Reply(401, headers={"WWW-Authenticate": 'Basic realm="a"'})]
        self.download(Reply(302, headers={"Location": "/moved", "Set-Cookie": "a=b"}))
        sent = [sorted(headers.keys()) for _, headers in self.server.requests]
        self.assertEqual(sent, [["Accept", "Host", "Range", "User-Agent"]] * 2)

    def test_brackets_are_not_expanded(self) -> None:
        self.download(Reply(200, ARCHIVE), path="/[1-3]/kit-1.0.zip")
        self.assertEqual([path for path, _ in self.server.requests], ["/[1-3]/kit-1.0.zip"])

    def test_a_local_host_must_be_allowed_and_trusted(self) -> None:
        step = f"curl -O {self.server.url}/kit-1.0.zip"
        self.assertIn(f"`--allow-host {HOST}`", self.answer(step, allowed="other.invalid")["reason"])
        del self.environment["CURL_CA_BUNDLE"]
        self.assertIn("certificate", self.answer(step)["reason"])
        self.assertEqual(self.server.requests, [])

    def test_an_index_in_html(self) -> None:
        page = b"""<!DOCTYPE html><html><body>
            <a href="/f/kit-1.0%2Bcpu-cp312-cp312-linux_x86_64.whl#sha256=00"
              >kit-1.0+cpu-cp312-cp312-linux_x86_64.whl</a>
            <a href="../../f/kit-1.1.tar.gz" data-requires-python="&gt;=3.9" data-yanked>kit-1.1.tar.gz</a>
            <A HREF='kit-1.2.tar.gz'>kit-1.2.tar.gz</A></body></html>"""
        reply = Reply(200, gzip.compress(page), HTML | {"Content-Encoding": "gzip"})
        self.assertEqual(self.install("1.0", reply), {"state": "exists", "newer": "1.2"})
        states = [self.install(version, reply)["state"] for version in ("1.0+cpu", "1.0+cu128", "1.1", "1.3")]
        self.assertEqual(states, ["exists", "gone", "yanked", "gone"])

    def test_an_index_in_json(self) -> None:
        kind = "application/vnd.pypi.simple.v1+json"
        files = [{"filename": "kit-1.0.tar.gz", "url": "/f/1", "hashes": {}, "yanked": "Too slow"}]
        page = json.dumps({"meta": {"api-version": "1.0"}, "name": "kit", "files": files}).encode()
        answer = self.install("1.0", Reply(200, page, {"Content-Type": kind}))
        self.assertEqual(answer["state"], "yanked")
        self.assertIn("Too slow", answer["reason"])
        self.assertIn(kind, self.server.requests[0][1]["Accept"])

    def test_a_part_of_an_index_proves_nothing(self) -> None:
        link = b'<a href="kit-1.0.zip">kit-1.0.zip</a>'
        self.assertEqual(self.install("2.0", Reply(200, link, {"Content-Length": "999"}))["state"], "unknown")
        self.assertIn("longer than", self.install("2.0", Reply(200, link * 9999, endless=True))["reason"])

    def test_progress_shows_on_a_terminal(self) -> None:
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.willrun(f"curl -O {self.server.url}/kit-1.0.zip", "pins", "--allow-host", HOST, stderr=terminal)
        os.close(terminal)
        self.assertIn(b"Pins asked about: 0 of 1", os.read(reader, 4096))


if __name__ == "__main__":
    WILLRUN = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
