// The graphs of the Workflows section, as the browser draws them.

import assert from "node:assert/strict";
import { it } from "node:test";
import { inEachBrowser, Repository } from "./harness.js";

/** @param {Record<string, string[]>} needs By job. */
const workflowOf = (needs) => `on: pull_request\njobs:\n${Object.entries(needs).map(([id, needed]) =>
  `  ${id}:\n    needs: [${needed}]\n    runs-on: ubuntu-latest\n    steps: [run: make]\n`).join("")}`;

/** @param {number} seed */
function randomNeeds(seed) {
  const below = (/** @type {number} */ limit) => (seed = (seed * 48271) % 2147483647) % limit;
  return Object.fromEntries(Array.from({ length: 24 }, (_, job) =>
    [`job${job}`, [...new Set(Array.from({ length: job && below(4) }, () => `job${below(job)}`))]]));
}

/** @type {Record<string, Record<string, string[]>>} */
const graphs = {
  "small.yml": { plan: [], build: ["plan"], test: ["plan", "build"], done: ["test"], alone: [] },
  "cycle.yml": { one: ["three"], two: ["one"], three: ["two"] },
  "first.yml": randomNeeds(1),
  "second.yml": randomNeeds(2),
};
const files = Object.entries(graphs).map(([name, needs]) => [`.github/workflows/${name}`, workflowOf(needs)]);
const report = new Repository().write(Object.fromEntries(files)).commit().report();

/**
 * For each line, the jobs whose boxes it touches, and whether it is drawn thick.
 * @param {Element} picture
 */
function drawnLines(picture) {
  const boxes = [...picture.querySelectorAll("g")].map((box) =>
    ({ id: box.querySelector("text")?.textContent, area: box.querySelector("rect")?.getBoundingClientRect() ?? new globalThis.DOMRect() }));
  return [...picture.querySelectorAll("path")].map((path) => {
    const [length, toScreen] = [path.getTotalLength(), path.getScreenCTM() ?? undefined];
    const points = Array.from({ length: 61 }, (_, step) => {
      const { x, y } = path.getPointAtLength((length * step) / 60);
      return new globalThis.DOMPoint(x, y).matrixTransform(toScreen);
    });
    const touched = boxes.filter(({ area }) =>
      points.some(({ x, y }) => x > area.left - 2 && x < area.right + 2 && y > area.top - 2 && y < area.bottom + 2));
    return { jobs: touched.map(({ id }) => id).sort().join(" "), isThick: parseFloat(globalThis.getComputedStyle(path).strokeWidth) > 1 };
  });
}

inEachBrowser("a workflow's graph", (tab) => {
  const open = (/** @type {string} */ name) => tab.open(`${report}#workflows?at=.github/workflows/${name}`);
  const lines = () => tab.page.$eval(".graph svg", drawnLines);
  const highlighted = async () => (await lines()).filter(({ isThick }) => isThick).map(({ jobs }) => jobs).sort();

  for (const [name, needs] of Object.entries(graphs)) {
    it(`has a line for each need of ${name}, which touches only its two jobs`, async () => {
      await open(name);
      const expected = Object.entries(needs).flatMap(([id, needed]) => needed.map((need) => [id, need].sort().join(" ")));
      assert.deepEqual((await lines()).map(({ jobs }) => jobs).sort(), expected.sort());
    });
  }

  it("highlights the lines of a clicked job, until a click beside it", async () => {
    await open("small.yml");
    assert.deepEqual(await highlighted(), []);
    await tab.page.click(".graph g:nth-of-type(2)");
    assert.deepEqual(await highlighted(), ["build plan", "build test"]);
    await tab.page.click(".graph", { offset: { x: 8, y: 8 } });
    assert.deepEqual(await highlighted(), []);
  });

  it("is one stop for Tab, and selects with the arrow keys", async () => {
    await open("small.yml");
    await tab.page.focus('select[aria-label="Event"]');
    await tab.page.keyboard.press("Tab");
    // Firefox also stops at a frame that scrolls.
    if (await tab.page.$(".graph:focus")) await tab.page.keyboard.press("Tab");
    assert.deepEqual(await highlighted(), ["build plan", "plan test"]);
    await tab.page.keyboard.press("ArrowRight");
    await tab.page.keyboard.press("ArrowRight");
    assert.deepEqual(await highlighted(), ["build test", "done test", "plan test"]);
    assert.deepEqual(await tab.texts('.graph [tabindex="0"] > text:first-of-type'), ["test"]);
    await tab.page.keyboard.press("Escape");
    assert.deepEqual(await highlighted(), []);
  });
});
