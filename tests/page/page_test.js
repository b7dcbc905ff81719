// Drives the output of `willrun report`, and gives that of `willrun graph` to Graphviz.

import assert from "node:assert/strict";
import { it } from "node:test";
import { inEachBrowser } from "./harness.js";
import { oddName, oddRepository, tag } from "./odd_repository.js";

const repository = oddRepository();
const report = repository.report("--history", "10");

inEachBrowser("the audit of a repository with odd names", (tab) => {
  const shownFindings = () => tab.texts(".finding > summary");

  it("filters the findings by rule, severity and text", async () => {
    await tab.open(report);
    const all = JSON.parse(repository.willrun("check", "--all", "--history=10", "--format=json", "--fail-on=never", "--as-of=2026-04-12"));
    /** @type {{rank: number, rule: string, line: number}[]} */
    const mistakes = all.findings.filter((/** @type {object} */ each) => !("copy_of" in each));
    assert.deepEqual((await tab.texts(".where")).map((text) => text.replace(/ · .*:(\d+).*/, " $1")),
      mistakes.sort((one, other) => one.rank - other.rank).map(({ rule, line }) => `${rule} ${line}`));
    await tab.choose("Severity", "error");
    assert.match((await shownFindings()).join(), /^[^,]*error.*invalid-workflow · refused\.yml:3/s);
    await tab.choose("Severity", "warning");
    await tab.choose("Rule", "missing-path");
    await tab.type("Search", "ODD.yml");
    const [only, ...others] = await shownFindings();
    assert.match(only, /leaves out ci\/<i>\.sh.*1 commit missed/s);
    assert.deepEqual(others, []);
    await tab.type("Search", "no such words");
    assert.deepEqual(await tab.texts(".empty"), ["No finding matches."]);
  });

  it("opens a finding by keyboard, with its source, evidence and history", async () => {
    await tab.open(report);
    await tab.choose("Rule", "missing-path");
    await tab.type("Search", "odd.yml");
    await tab.page.keyboard.press("Tab");
    await tab.page.keyboard.press("Enter");
    await tab.page.waitForSelector(".finding:not([hidden]) .body");
    assert.deepEqual(await tab.texts(".finding mark"), ["paths"]);
    assert.match((await tab.texts(".finding .body"))[0], /odd\.yml:11 .*1 of the last 2 commits.*<img src=x/s);
  });

  it("shows jobs against events, with reasons", async () => {
    await tab.open(`${report}#events`);
    await tab.type("Search", "odd.yml first");
    assert.deepEqual(await tab.texts("td button"), ["◐ some paths", "◐ some paths", "– never", "– never"]);
    await tab.type("Search", "odd.yml second");
    assert.deepEqual(await tab.texts("tbody th[scope=row]"), ["second"]);
    await tab.page.click("td button");
    assert.match((await tab.texts("dialog"))[0], /vars\.SECOND/);
  });

  it("looks up a file and a folder", async () => {
    await tab.open(`${report}#paths`);
    await tab.type("Path", "ci/<i>.sh");
    assert.ok((await tab.texts("tr")).includes("first executes – no"));
    await tab.type("Path", "core");
    assert.ok((await tab.texts("tr")).includes("first ● yes"));
    await tab.follow(".listing a[href$='tests%2F']");
    assert.deepEqual(await tab.texts("h3.mono"), ["core/tests/"]);
    await tab.type("Path", "nowhere");
    assert.match((await tab.texts(".empty"))[0], /^No tracked file has this name/);
  });

  it("shows families, pins and what was not analyzed", async () => {
    await tab.open(`${report}#siblings`);
    assert.ok((await tab.texts("th")).includes("test-backend-npu.yml"));
    await tab.follow("nav a[href^='#pins']");
    assert.match((await tab.texts("tr")).join("\n"), /^torch .*dev20260102.*100 days old/m);
    await tab.follow("nav a[href^='#unknowns']");
    const names = await tab.texts("th");
    assert.ok(names.includes("refused.yml") && names.includes("other/repository/.github/workflows/test.yml@v1"));
  });

  it("shows names that look like markup as text", async () => {
    await tab.open(`${report}#workflows`);
    await tab.choose("Workflow", ".github/workflows/odd.yml");
    assert.deepEqual(await tab.texts("main h3"), [oddName]);
    assert.ok((await tab.page.$eval("svg title", (title) => title.textContent))?.startsWith(`first\n${tag}`));
    await tab.choose("Workflow", ".github/workflows/refused.yml");
    assert.equal((await tab.texts("svg text"))[0], tag);
    for (const link of await tab.page.$$("nav a")) {
      await tab.navigate(() => link.click());
      assert.deepEqual(await tab.page.$$("img, b, i"), []);
    }
  });

  it("follows the system's theme unless told otherwise", async () => {
    await tab.open(report);
    const background = () => tab.page.$eval("header", (header) => getComputedStyle(header).backgroundColor);
    // Only Chromium can pretend that the system is dark.
    await (tab.browser === "chromium"
      ? tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }])
      : tab.page.select("#theme", "dark"));
    assert.equal(await background(), "rgb(23, 28, 35)");
    await tab.page.select("#theme", "light");
    assert.equal(await background(), "rgb(255, 255, 255)");
  });
});

it("is drawn by Graphviz with every name intact", () => {
  const drawn = JSON.parse(repository.run("dot", ["-Tjson"], repository.willrun("graph", "--changed", "core/new.py")));
  /** @type {{_ldraw_?: {text?: string}[]}[]} */
  const objects = drawn.objects;
  const labels = objects.map((object) => object._ldraw_?.flatMap(({ text }) => text ?? []).join("|"));
  for (const label of [`"&amp; \\N.yml`, `${tag}|(will not start)`, "first|(will start)"]) {
    assert.ok(labels.includes(label), `${label} is not among ${labels}`);
  }
});
