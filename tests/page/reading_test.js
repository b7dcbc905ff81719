// What a maintainer needs to find, understand and reach.

import assert from "node:assert/strict";
import { it } from "node:test";
import { inEachBrowser, Repository } from "./harness.js";

/** @type {(id: string, command: string, keys?: string) => string} */
const job = (id, command, keys = "") =>
  `  ${id}:\n${keys && `    ${keys}\n`}    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n      - run: ${command}\n`;

const scripts = ["a", "b", "c", "d", "e"].map((name) => `ci/${name}.sh`);
const siblings = ["one", "two", "three", "four"].map((name) => [
  `.github/workflows/suite-${name}.yml`,
  `on:\n  pull_request:\n${name === "four" ? "" : "  schedule: [cron: 0 0 * * *]\n"}jobs:\n  test:\n` +
    `    uses: ./.github/workflows/_suite.yml\n    with: {part: ${name}}\n`,
]);
const repository = new Repository().write({
  ".github/workflows/filtered.yml": `on:\n  pull_request:\n    paths: [src/**, '!**.md']\njobs:\n${
    job("filtered", scripts.map((path) => `bash ${path}`).join(" && "))}`,
  ".github/workflows/pull.yml": `on:\n  pull_request:\n  push:\n    tags: [ciflow/trunk/*]\njobs:\n${
    job("secret", "make", "if: github.event.pull_request.head.repo.full_name == github.repository || github.event_name != 'pull_request'")}${
    job(`long-${"name".repeat(20)}`, "pip install torch==2.9.0.dev20250101")}`,
  ".github/workflows/_suite.yml": `on:\n  workflow_call:\n    inputs:\n      part: {type: string}\njobs:\n${job("run", "make ${{ inputs.part }}")}`,
  ".github/workflows/zero.yml": "on: push\njobs:\n  broken:\n    steps: [run: make]\n",
  ".github/pytorch-probot.yml": "labeler_config: labeler.yml\nciflow_push_tags: [ciflow/trunk]\n",
  ".github/labeler.yml": "ciflow/trunk: [arm/**]\nunrelated: [arm/**]\n",
  "arm/a.c": "",
  "src/a.c": "",
  "src/README.md": "",
  ...Object.fromEntries([...siblings, ...scripts.map((path) => [path, "make\n"])]),
}).commit();
const report = repository.report();

inEachBrowser("reading the audit", (tab) => {
  /** @type {(search: string, column: number) => Promise<void>} */
  const showReasons = async (search, column) => {
    await tab.open(`${report}#events?search=${search}`);
    await tab.page.click(`tbody td:nth-of-type(${column}) button`);
  };
  const press = async (/** @type {import("puppeteer-core").KeyInput[]} */ ...keys) => {
    for (const key of keys) await tab.page.keyboard.press(key);
    return (await tab.texts(":focus"))[0];
  };

  it("says which paths are some paths", async () => {
    await showReasons("filtered", 1);
    assert.deepEqual(await tab.texts("dialog li"), ["filtered.yml:3 pull_request.paths lists src/** and !**.md"]);
    assert.deepEqual(await tab.texts("dialog a"), ["src/a.c"]);
  });

  it("gives the rule that stops a job before its exception", async () => {
    await showReasons("secret", 2);
    const [rule, exception] = await tab.texts("dialog li");
    assert.match(rule, /the if: of secret is false/);
    assert.match(exception, /adds the label ciflow\/trunk for arm\/\*\*$/);
  });

  it("finds a finding and a pin by file:line and by the pin's name", async () => {
    const found = async (/** @type {string} */ hash, /** @type {string} */ selector) => {
      await tab.open(report + hash);
      return tab.texts(selector);
    };
    assert.deepEqual(await found("#findings?search=.github/workflows/filtered.yml:3:5", ".where"), ["missing-path · filtered.yml:3"]);
    assert.deepEqual(await found("#findings?search=torch", ".where"), ["stale-pin · pull.yml:16"]);
    assert.deepEqual(await found("#pins?search=pull.yml:16", "tbody th"), ["torch"]);
    assert.deepEqual(await found("#pins?search=torch+pull.yml:1", "tbody th"), []);
  });

  it("puts the worst findings first, wherever their files come", async () => {
    await tab.open(report);
    const places = await tab.texts(".where");
    assert.match(places[0], /^invalid-workflow · zero\.yml/);
    assert.match((await tab.texts(".finding > summary > .badge")).join(""), /^(✕ error)+(▲ warning)+(○ note)*$/);
  });

  it("opens a list that a message cuts short", async () => {
    await tab.open(`${report}#findings?rule=missing-path`);
    assert.match((await tab.texts(".finding > summary"))[0], /ci\/b\.sh and 3 more/);
    await tab.page.click(".finding:not([hidden]) > summary .more");
    assert.match((await tab.texts(".finding > summary"))[0], /ci\/b\.sh and ci\/c\.sh, ci\/d\.sh, ci\/e\.sh, which/);
  });

  it("marks the odd sibling's cell, and explains each sign", async () => {
    await tab.open(`${report}#siblings`);
    const odd = await tab.page.$$eval("td:has(.odd)", (cells) =>
      cells.map((cell) => `${cell.parentElement?.firstChild?.textContent} ${cell.dataset.heading}`));
    assert.deepEqual(odd, ["suite-four.yml schedule"]);
    const [legend] = await tab.texts(".legend");
    for (const answer of await tab.texts("td")) assert.ok(legend.includes(answer), answer);
  });

  it("reaches the content with one Tab, and crosses a table with the arrow keys", async () => {
    await tab.open(`${report}#events`);
    assert.equal(await press("Tab"), "Skip to the content");
    await press("Enter", "Tab");
    assert.equal(await tab.page.$eval(":focus", (field) => field.getAttribute("aria-label")), "On a pull request");
    await tab.page.focus("main input");
    assert.equal(await press("Tab"), "filtered.yml");
    assert.equal(await press("ArrowDown"), "◐ some paths");
    assert.equal(await press("ArrowRight", "ArrowRight"), "– never");
    assert.deepEqual(await tab.texts("table :is(a, button):not([tabindex='-1'])"), ["– never"]);
  });

  it("fits every section on a phone", async () => {
    await tab.page.setViewport({ width: 360, height: 700 });
    await tab.open(`${report}#paths?at=ci/a.sh`);
    for (const link of await tab.page.$$("nav a")) {
      await tab.navigate(() => link.click());
      await tab.page.$$eval("details", (all) => Promise.all(all.filter(({ open }) => !open).map((details) =>
        new Promise((settle) => Object.assign(details, { ontoggle: settle, open: true })))).then(() => true));
      const tooWide = await tab.page.$$eval("html, main :is(.card, pre):not(.graph)", (boxes) =>
        boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `${location.hash} ${box.tagName}.${box.className}`));
      assert.deepEqual(tooWide, []);
    }
  });
});
