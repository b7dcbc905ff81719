// Drives the output of `willrun report` in headless Chromium, and gives that of `willrun graph` to Graphviz.
// WILLRUN is the binary, and CHROMIUM the browser if it is not `chromium` on PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const binary = resolve(process.env.WILLRUN ?? "build/release/willrun");
const folder = mkdtempSync(join(tmpdir(), "willrun-page-"));
const repository = join(folder, "repository");
const reportFile = join(folder, "audit.html");

const tag = "<img src=x onerror=alert(1)>";
const oddName = `</script><b>"&amp; \\N {{data}}`;

/** @type {(program: string, words: string[], input?: string) => string} */
const run = (program, words, input) => execFileSync(program, words, { cwd: repository, encoding: "utf8", input });

function commitAll() {
  run("git", ["add", "--all"]);
  run("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "--quiet", "--message", tag]);
}

function writeRepository() {
  cpSync("testdata/backends", repository, { recursive: true });
  const write = (/** @type {string} */ path, /** @type {string} */ text) => writeFileSync(join(repository, path), text);
  write(".github/workflows/odd.yml", `name: '${oddName}'
on:
  pull_request:
    paths: [core/**, .github/workflows/odd.yml]
jobs:
  first:
    name: '${tag}'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: bash 'ci/<i>.sh'
  second:
    needs: first
    if: vars.SECOND == 'on'
    uses: other/repository/.github/workflows/test.yml@v1
`);
  write(".github/workflows/refused.yml", `on: push\njobs:\n  '${tag}':\n    runs-on: ubuntu-latest\n    steps: [run: make]\n`);
  write(`.github/workflows/"&amp; \\N.yml`, "on: push\njobs:\n  plain:\n    runs-on: ubuntu-latest\n    steps: [run: make]\n");
  write("ci/<i>.sh", "pip install torch==2.9.0.dev20260101\n");
  run("git", ["init", "--quiet", "--initial-branch=main"]);
  commitAll();
  write("ci/<i>.sh", "pip install torch==2.9.0.dev20260102\n");
  commitAll();
}

describe("the audit of a repository with odd names", () => {
  /** @type {import("playwright-core").Browser} */
  let browser;
  /** @type {import("playwright-core").Page} */
  let page;
  /** @type {string[]} */
  let complaints;

  const open = (/** @type {string} */ name) => page.getByRole("navigation").getByRole("link", { name }).click();
  const shownFindings = () => page.locator(".finding:visible > summary").allInnerTexts();
  const jobRow = (/** @type {string} */ name) =>
    page.getByRole("row").filter({ has: page.getByRole("rowheader", { name, exact: true }) });

  before(async () => {
    writeRepository();
    run(binary, ["report", "-o", reportFile, "--history", "10", "--as-of", "2026-04-12"]);
    const executablePath = process.env.CHROMIUM ?? run("sh", ["-c", "command -v chromium"]).trim();
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });

  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  beforeEach(async () => {
    page = await browser.newPage();
    complaints = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    await page.goto(pathToFileURL(reportFile).href);
    page.on("request", (request) => complaints.push(`asked for ${request.url()}`));
  });

  afterEach(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });

  it("filters the findings by rule, severity and text", async () => {
    const all = JSON.parse(run(binary, ["check", "--all", "--format=json", "--fail-on=never", "--as-of=2026-04-12"]));
    assert.equal((await shownFindings()).length, all.findings.filter((/** @type {object} */ each) => !("copy_of" in each)).length);
    await page.getByLabel("Severity").selectOption("error");
    assert.match((await shownFindings()).join(), /^[^,]*error.*invalid-workflow · refused\.yml:3/s);
    await page.getByLabel("Severity").selectOption("warning");
    await page.getByLabel("Rule").selectOption("missing-path");
    await page.getByLabel("Search").fill("ODD.yml");
    const [only, ...others] = await shownFindings();
    assert.match(only, /leaves out ci\/<i>\.sh.*1 commit missed/s);
    assert.deepEqual(others, []);
    await page.getByLabel("Search").fill("no such words");
    assert.ok(await page.getByText("No finding matches.").isVisible());
  });

  it("opens a finding by keyboard, with its source, evidence and history", async () => {
    await page.getByLabel("Rule").selectOption("missing-path");
    await page.getByLabel("Search").fill("odd.yml");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    const body = page.locator(".finding:visible .body");
    assert.equal(await body.locator("mark").innerText(), "paths");
    assert.match(await body.innerText(), /odd\.yml:11 .*1 of the last 2 commits.*<img src=x/s);
  });

  it("shows jobs against events, with reasons", async () => {
    await open("What runs when");
    assert.deepEqual(await jobRow("first").getByRole("button").allInnerTexts(), ["◐ some paths", "◐ some paths", "– never", "– never"]);
    await jobRow("second").getByRole("button", { name: "unknown" }).first().press("Enter");
    assert.match(await page.getByRole("dialog").innerText(), /vars\.SECOND/);
    await page.keyboard.press("Escape");
    await page.getByLabel("Search").fill("odd.yml second");
    assert.deepEqual(await page.locator("tbody th[scope=row]").allInnerTexts(), ["second"]);
  });

  it("looks up a file and a folder", async () => {
    await open("Look up a path");
    await page.getByLabel("Path").fill("ci/<i>.sh");
    assert.deepEqual(await jobRow("first").getByRole("cell").allInnerTexts(), ["executes", "– no"]);
    await page.getByLabel("Path").fill("core");
    assert.deepEqual(await jobRow("first").getByRole("cell").allInnerTexts(), ["", "● yes"]);
    await page.getByRole("link", { name: "tests/" }).press("Enter");
    await page.getByRole("heading", { name: "core/tests/" }).waitFor();
    await page.getByLabel("Path").fill("nowhere");
    assert.ok(await page.getByText("No tracked file has this name.").isVisible());
  });

  it("shows families, pins and what was not analyzed", async () => {
    await open("Siblings");
    await jobRow("test-backend-npu.yml").waitFor();
    await open("Pins");
    assert.match(await jobRow("torch").filter({ hasText: "dev20260102" }).innerText(), /100 days old/);
    await open("Not analyzed");
    await jobRow("refused.yml").waitFor();
    await jobRow("other/repository/.github/workflows/test.yml@v1").waitFor();
  });

  it("shows names that look like markup as text", async () => {
    await open("Workflows");
    await page.getByLabel("Workflow", { exact: true }).selectOption(".github/workflows/odd.yml");
    assert.equal(await page.locator("main h3").innerText(), oddName);
    assert.deepEqual(await page.locator("svg title").first().textContent(), `first\n${tag}`);
    await page.getByLabel("Workflow", { exact: true }).selectOption(".github/workflows/refused.yml");
    assert.equal(await page.locator("svg text").first().textContent(), tag);
    assert.equal(await page.locator("img, b, i").count(), 0);
  });

  it("follows the system's theme unless told otherwise", async () => {
    const background = () => page.locator("header").evaluate((header) => globalThis.getComputedStyle(header).backgroundColor);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.equal(await background(), "rgb(23, 28, 35)");
    await page.getByLabel("Theme").selectOption("light");
    assert.equal(await background(), "rgb(255, 255, 255)");
  });

  it("is drawn by Graphviz with every name intact", () => {
    const drawn = JSON.parse(run("dot", ["-Tjson"], run(binary, ["graph", "--changed", "core/new.py"])));
    /** @type {{_ldraw_: {text?: string}[]}[]} */
    const objects = drawn.objects;
    const labels = objects.map((object) => object._ldraw_.flatMap(({ text }) => text ?? []).join("|"));
    for (const label of [`"&amp; \\N.yml`, `${tag}|(will not start)`, "first|(will start)"]) {
      assert.ok(labels.includes(label), `${label} is not among ${labels}`);
    }
  });
});
