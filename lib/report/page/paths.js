import { placesAt, report, runsThroughCallers } from "./data.js";
import { address, badge, controls, counted, disclosure, emptyNotice, fill, heading, html, placeList } from "./dom.js";
import { prose, searchBox, tableOf, tableRow } from "./dom.js";
import { rowsByWorkflow } from "./events.js";
import { canonicalPath, filesUnder, folderOf } from "./folders.js";
import { oneTabStop } from "./keyboard.js";

/** @import {IndexedFile, Job, Use} from "./data.js" */

/**
 * One job against the files that were looked up: how many of them start it, may start it, are used by it, and are
 * used without starting it. `use` is an example, of the last kind if there is one.
 * @typedef {{job: Job, starts: number, may: number, used: number, missed: number, use?: Use}} Tally
 */

const longestListing = 300;

/** @param {IndexedFile[]} files */
function tallyJobs(files) {
  const { effects, uses, use_sets } = report.paths;
  /** @type {Tally[]} */
  const tallies = report.jobs.map((job) => ({ job, starts: 0, may: 0, used: 0, missed: 0 }));
  for (const [, effect, useSet] of files) {
    const { starts } = effects[effect];
    tallies.forEach((tally, index) => {
      tally.starts += Number(starts[index] === "y");
      tally.may += Number(starts[index] === "m");
    });
    for (const use of use_sets[useSet].map((index) => uses[index])) {
      const tally = tallies[use[0]];
      const missed = starts[use[0]] === "n";
      if (!tally.use || (missed && tally.missed === 0)) tally.use = use;
      tally.used += 1;
      tally.missed += Number(missed);
    }
  }
  return tallies.filter(({ job }) => !runsThroughCallers(job));
}

/** @type {(tally: Tally, total: number) => HTMLElement} */
function startBadge({ starts, may }, total) {
  if (starts === total) return badge("always", "yes");
  if (starts > 0) return badge("some", `for ${starts.toLocaleString("en")} of ${counted(total, "file")}`);
  return may > 0 ? badge("unknown", "unknown") : badge("never", "no");
}

/** @type {(tally: Tally, total: number) => HTMLElement | undefined} */
function useCell({ use, used, missed }, total) {
  if (!use) return undefined;
  const [, kind, certainty, evidence] = use;
  const how = certainty === "certain" ? kind : `${kind} (${certainty})`;
  const share = counted(used, "file") + (missed > 0 && missed < used ? `; ${missed} of them will not start it` : "");
  return disclosure([total === 1 ? how : share], () => placeList(placesAt(evidence)));
}

/** @type {(title: string, tallies: Tally[], total: number) => HTMLElement[]} */
function tallyTable(title, tallies, total) {
  if (tallies.length === 0) return [];
  const rows = rowsByWorkflow(tallies, 3, (tally) => {
    const labels = tally.starts === total ? [] : tally.job.labels.filter(({ cell }) => cell.starts === "always");
    const remedy = labels.length > 0 && `always with the label ${labels.map(({ label }) => label).join(" or ")}`;
    const starts = [startBadge(tally, total), remedy && html("div", { class: "muted small" }, remedy)];
    return tableRow(tally.job.id, [useCell(tally, total), starts]);
  });
  const table = tableOf(["Job", "Use", "A change starts it"], rows);
  table.classList.add("tallies");
  return [html("h3", {}, title, html("span", { class: "count" }, String(tallies.length))), oneTabStop(table, "a, summary", "tr")];
}

/** @type {(path: string, files: IndexedFile[]) => import("./dom.js").Child[]} */
function pathAnswer(path, files) {
  const tallies = tallyJobs(files);
  const users = tallies.filter(({ used }) => used > 0);
  const doubtful = tallies.filter(({ starts, may }) => starts === 0 && may > 0).length;
  const started = tallies.filter(({ starts }) => starts > 0).length;
  const labels = [...new Set(files.flatMap(([, effect]) => report.paths.effects[effect].labels))].sort();
  const usage = users.length > 0 ? `Used by ${counted(users.length, "job")}.` : "No job was found that uses it.";
  const effect = files.length === 1 ? "Changing it starts" : `Changes to its ${counted(files.length, "file")} can start`;
  return [
    html("h3", { class: "mono" }, path || "The whole repository"),
    html("p", { role: "status" }, `${usage} ${effect} ${counted(started, "job")}`,
      doubtful > 0 ? `, and perhaps ${doubtful} more.` : ".",
      labels.length > 0 && ` Labels added automatically: ${labels.join(", ")}.`),
    ...tallyTable("Jobs that use it, and that a change can miss", users.filter(({ missed }) => missed > 0), files.length),
    ...tallyTable("Other jobs that use it", users.filter(({ missed }) => missed === 0), files.length),
    ...tallyTable("Other jobs that start", tallies.filter((each) => !each.used && each.starts + each.may > 0), files.length),
  ];
}

/** @type {(folder: string) => [path: string, name: string][]} */
function folderListing(folder) {
  const names = new Set(filesUnder(folder).map(([path]) => path.slice(folder.length).replace(/\/.*/s, "/")));
  const sorted = [...names].sort((left, right) => Number(right.endsWith("/")) - Number(left.endsWith("/")));
  /** @type {[string, string][]} */
  const links = sorted.map((name) => [folder + name, name]);
  return folder ? [[folderOf(folder), "../"], ...links] : links;
}

/** @returns {import("./dom.js").View} */
export function pathsView() {
  const input = searchBox("A file or folder, or part of a name");
  const browser = html("div", { class: "browser" });
  const result = html("div", { class: "answer" });

  /** @type {(links: [string, string][], current?: string, most?: number) => void} */
  const list = (links, current, most = longestListing) => {
    const hadFocus = browser.contains(document.activeElement);
    const shown = Math.max(most, links.findIndex(([path]) => path === current) + 1);
    const items = links.slice(0, shown).map(([path, name]) =>
      html("li", {}, html("a", { href: address("paths", path), ...(path === current && { "aria-current": "true" }) }, name)));
    const more = html("button", { class: "more" }, `and ${(links.length - shown).toLocaleString("en")} more`);
    more.addEventListener("click", () => {
      list(links, current, links.length);
      browser.querySelectorAll("a")[shown].focus();
    });
    const listing = html("ul", { class: "card listing mono", "aria-label": "Files" }, items, links.length > shown && html("li", {}, more));
    fill(browser, {}, links.length > 0 && oneTabStop(listing, "a, button", "li"));
    const active = listing.querySelector("[aria-current]") ?? listing.querySelector("a");
    listing.scrollTop = active instanceof HTMLElement ? active.offsetTop - listing.clientHeight / 2 : 0;
    if (hadFocus && active instanceof HTMLElement) active.focus();
  };

  const lookUp = () => {
    // A name may really end in a space.
    const typed = report.paths.files.some(([path]) => path === input.value) ? input.value : input.value.trim();
    const target = canonicalPath(typed);
    const written = canonicalPath(typed, new Map());
    const redirection = written !== target && html("p", { class: "muted" }, prose(`\`${written}\` leads through a symlink to:`));
    const file = report.paths.files.find(([path]) => path === target);
    const folder = file ? folderOf(target) : target && `${target}/`;
    const files = file ? [file] : filesUnder(folder);
    if (files.length > 0) {
      list(folderListing(folder), target);
      fill(result, {}, redirection, typed ? pathAnswer(file ? target : folder, files) : emptyNotice("Type a path, or pick one."));
      return;
    }
    const similar = redirection ? [] : report.paths.files.filter(([path]) => path.toLowerCase().includes(written.toLowerCase()));
    list(similar.map(([path]) => [path, path]));
    fill(result, {}, redirection && [redirection, html("h3", { class: "mono" }, target)], emptyNotice(similar.length > 0
      ? `Pick from the ${counted(similar.length, "file")} with that in the name.`
      : "No tracked file has this name. For a new file, run `willrun who FILE`."));
  };

  const lead = "The jobs that use a file or folder, and those that start when a pull request changes just one file of it.";
  return {
    content: [...heading("Look up a path", lead), controls({ Path: input }, lookUp), html("div", { class: "lookup" }, browser, result)],
    show(path) {
      input.value = path;
      lookUp();
    },
  };
}
