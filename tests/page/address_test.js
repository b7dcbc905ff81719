// The address holds all that the reader chose.

import assert from "node:assert/strict";
import { it } from "node:test";
import { inEachBrowser } from "./harness.js";
import { oddName, oddRepository } from "./odd_repository.js";

const report = oddRepository().report();

inEachBrowser("the address", (tab) => {
  const reopen = async () => tab.open(await tab.page.evaluate(() => location.href));

  it("carries the filters, the typed path and the event to another reader", async () => {
    await tab.open(report);
    await tab.choose("Rule", "missing-path");
    await tab.type("Search", "odd.yml <i>");
    await reopen();
    assert.deepEqual([await tab.valueOf("Rule"), await tab.valueOf("Search")], ["missing-path", "odd.yml <i>"]);
    assert.equal((await tab.texts(".finding")).length, 1);

    await tab.follow("nav a[href='#paths']");
    await tab.type("Path", "ci/<i>.sh");
    await reopen();
    assert.deepEqual(await tab.texts("h3.mono"), ["ci/<i>.sh"]);

    await tab.follow("nav a[href='#workflows']");
    await tab.choose("Event", "3");
    await tab.choose("Workflow", ".github/workflows/odd.yml");
    await reopen();
    assert.deepEqual([await tab.texts("main h3"), await tab.valueOf("Event")], [[oddName], "3"]);
    assert.match((await tab.texts("svg"))[0], /never/);
  });

  it("goes back one choice, one typed text or one link at a time", async () => {
    await tab.open(`${report}#findings`);
    const everything = (await tab.texts(".finding")).length;
    await tab.choose("Severity", "warning");
    await tab.type("Search", "odd");
    await tab.follow("nav a[href='#paths']");
    await tab.type("Path", "core");
    await tab.follow(".listing a[href$='tests%2F']");
    await tab.back();
    assert.deepEqual(await tab.texts("h3.mono"), ["core/"]);
    await tab.back();
    assert.equal(await tab.valueOf("Path"), "");
    await tab.back();
    assert.deepEqual([await tab.valueOf("Severity"), await tab.valueOf("Search")], ["warning", "odd"]);
    await tab.back();
    assert.deepEqual([await tab.valueOf("Severity"), await tab.valueOf("Search")], ["warning", ""]);
    await tab.back();
    assert.equal((await tab.texts(".finding")).length, everything);
  });

  it("keeps a section's filters while another is shown", async () => {
    await tab.open(`${report}#pins?search=torch`);
    await tab.follow("nav a[href='#events']");
    await tab.follow("nav a[href^='#pins']");
    assert.equal(await tab.valueOf("Search"), "torch");
  });

  it("takes a workflow's file name, and says when it has no such workflow", async () => {
    for (const hash of ["#workflows?at=odd.yml", "#odd.yml"]) {
      await tab.open(report + hash);
      assert.deepEqual([await tab.texts("main h3"), await tab.texts(".notice")], [[oddName], []]);
    }
    await tab.open(`${report}#workflows?at=dd.yml`);
    assert.match((await tab.texts(".notice"))[0], /no choice dd\.yml/);
  });
});
