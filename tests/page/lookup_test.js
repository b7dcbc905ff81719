// The page's look-up gives the answers of `willrun who`.

import assert from "node:assert/strict";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { inEachBrowser, Repository } from "./harness.js";

/** @typedef {{workflow: string, id: string, kind: string, certainty: string, starts: string}} User */

/** @type {(repository: Repository, files: string[]) => Record<string, string[]>} */
function answersOfWho(repository, files) {
  /** @type {{files: {jobs: User[]}[]}} */
  const who = JSON.parse(repository.willrun("who", "--format=json", "--", ...files));
  const line = (/** @type {User} */ { workflow, id, kind, certainty, starts }) => [
    workflow.replace(".github/workflows/", ""), id, certainty === "certain" ? kind : `${kind} (${certainty})`,
    starts === "maybe" ? "unknown" : starts,
  ].join(" | ");
  return Object.fromEntries(files.map((file, index) => [file, who.files[index].jobs.map(line).sort()]));
}

/**
 * Runs in the page: enters each path, and reads the rows of the jobs that use it.
 * @param {string[]} files
 */
function answersOfPage(files) {
  const field = /** @type {HTMLInputElement} */ (document.querySelector("main input"));
  return Object.fromEntries(files.map((file) => {
    field.value = file;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    let workflow;
    const lines = [];
    for (const row of document.querySelectorAll(".tallies tbody tr")) {
      workflow = row.querySelector("a")?.textContent ?? workflow;
      const parts = ["th", "summary"].map((selector) => row.querySelector(selector)?.textContent);
      if (parts[1]) lines.push([workflow, ...parts, row.querySelector(".badge")?.lastChild?.textContent].join(" | "));
    }
    return [file, document.querySelector("h3.mono") ? lines.sort() : ["not found"]];
  }));
}

const goldenCases = readdirSync("testdata").filter((name) => name.endsWith(".golden")).map((name) => {
  const repository = new Repository(join("testdata", name.replace(".golden", ""))).commit();
  const files = repository.run("git", ["ls-files", "-z"]).split("\0").filter(Boolean);
  return { name, report: repository.report(), expected: answersOfWho(repository, files) };
});

const linked = new Repository().write({
  ".github/workflows/ci.yml": `on:
  pull_request:
    paths: [tools/**]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: bash tools/test.sh
`,
  "tools/test.sh": "make\n",
  ...Object.fromEntries(Array.from({ length: 320 }, (_, index) => [`many/${index}.txt`, ""])),
});
symlinkSync("tools", join(linked.folder, "scripts"));
symlinkSync("scripts/test.sh", join(linked.folder, "test"));
const linkedReport = linked.commit().report();

inEachBrowser("the look-up", (tab) => {
  for (const { name, report, expected } of goldenCases) {
    it(`agrees with who on every file of ${name}`, async () => {
      await tab.open(`${report}#paths`);
      assert.deepEqual(await tab.page.evaluate(answersOfPage, Object.keys(expected)), expected);
    });
  }

  it("agrees with who behind symlinks, and ignores stray spaces", async () => {
    const files = ["tools/test.sh", "scripts/test.sh", "test", "./tools//test.sh"];
    const expected = answersOfWho(linked, files);
    assert.deepEqual(Object.values(expected), files.map(() => ["ci.yml | test | executes | yes"]));
    await tab.open(`${linkedReport}#paths`);
    assert.deepEqual(await tab.page.evaluate(answersOfPage, files), expected);
    await tab.type("Path", " scripts/test.sh ");
    assert.match((await tab.texts(".answer"))[0], /^scripts\/test\.sh leads through a symlink to: tools\/test\.sh Used by 1 job/);
  });

  it("opens the rest of a long folder, which is one stop of the Tab key", async () => {
    await tab.open(`${linkedReport}#paths?at=many`);
    assert.equal((await tab.texts(".listing a")).length, 300);
    await tab.page.click(".listing button");
    assert.equal((await tab.texts(".listing a")).length, 321);
    await tab.page.keyboard.press("End");
    assert.deepEqual(await tab.texts(":focus"), ["99.txt"]);
    assert.deepEqual(await tab.texts(".listing [tabindex='0']"), ["99.txt"]);
  });
});
