// The sections on checks and cost show what their commands find.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { inEachBrowser, Repository } from "./harness.js";

const steps = "    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n      - run: bash ci/test.sh\n";
const files = {
  ".github/workflows/unit.yml": `on: pull_request\njobs:\n  unit:\n    strategy:\n      matrix: {part: [a, b, '<b>']}\n${steps}`,
  ".github/workflows/docs.yml": `on:\n  pull_request:\n    paths: [docs/**]\njobs:\n  docs:\n${steps}`,
  "ci/test.sh": "echo 0\n",
};
const repository = new Repository().write(files).commit();
for (const [index, path] of ["ci/test.sh", "docs/a.md", "README", "README"].entries()) {
  repository.write({ [path]: `echo ${index + 1}\n` }).commit();
}
const [report, shortReport] = [repository.report(), repository.report("--history=2")];
const checks = JSON.parse(repository.willrun("checks", "--format=json"));
const cost = JSON.parse(repository.willrun("cost", "--format=json"));

const uncommitted = new Repository().write(files);
const reportWithoutCommits = uncommitted.report();
rmSync(join(uncommitted.folder, ".git"), { recursive: true });
const reportWithoutGit = uncommitted.report();

inEachBrowser("advice", (tab) => {
  it("names the checks to require, and why the others are not safe", async () => {
    await tab.open(`${report}#checks`);
    assert.deepEqual(await tab.texts(".card > .names code"), checks.require);
    assert.equal((await tab.texts(".checks th[scope=row]")).length, checks.checks.length);
    await tab.choose("Verdict", "pending");
    assert.deepEqual(await tab.texts(".checks th[scope=row]"), ["docs"]);
    assert.match((await tab.texts(".checks tbody"))[0], /may never report stays pending/);
    assert.deepEqual(await tab.page.$$("b"), []);
  });

  it("charts runs to scale, with the needless ones apart", async () => {
    await tab.open(`${report}#cost`);
    assert.match((await tab.texts(".lead"))[0], /^The last 5 commits.*not minutes/);
    const [unit, docs] = cost.jobs;
    assert.deepEqual([unit.runs, unit.needless_runs, docs.runs], [15, 9, 1]);
    const shares = await tab.page.$$eval(".bar", (bars) => bars.map((bar) =>
      [...bar.children].map((part) => Math.round((15 * part.clientWidth) / bar.clientWidth))));
    assert.deepEqual(shares, [[6, 9], [1 - docs.needless_runs, docs.needless_runs]]);
    await tab.page.click(".entry summary");
    await tab.page.waitForSelector(".paste");
    assert.match((await tab.texts(".entry"))[0], /^Saves 9 runs: Add a path filter .* - "ci\//);
  });

  it("replays as many commits as asked, and says why it replayed none", async () => {
    await tab.open(`${shortReport}#cost`);
    assert.match((await tab.texts(".lead"))[0], /^The last 2 commits/);
    await tab.open(`${reportWithoutCommits}#cost`);
    assert.match((await tab.texts(".empty"))[0], /has no commit/);
    await tab.open(`${reportWithoutGit}#cost`);
    assert.match((await tab.texts(".empty"))[0], /not in a git repository/);
  });
});
