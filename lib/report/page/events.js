import { placesAt, report, runsThroughCallers } from "./data.js";
import { badge, controls, counted, emptyNotice, fill, frequencyNames, groupedBy, hasWords, heading } from "./dom.js";
import { address, html, placeList, placeName, required, searchBox, selectOf, shortList, shortPath } from "./dom.js";
import { tableOf, tableRow, workflowLink } from "./dom.js";
import { briefNames } from "./folders.js";
import { oneTabStop } from "./keyboard.js";

/** @import {Cell, Job} from "./data.js" */

/**
 * The files whose change starts the job on a pull request, or those whose change does not if that is shorter to say.
 * A script's choice has no entries to quote, so this is all that shows it.
 * @param {Job} job
 */
function startingFiles(job) {
  const index = report.jobs.indexOf(job);
  const starts = (/** @type {import("./data.js").IndexedFile} */ [, effect]) => report.paths.effects[effect].starts[index] === "y";
  const [inside, outside] = [briefNames(starts), briefNames((file) => !starts(file))];
  if (inside.length === 0 || outside.length === 0) return [];
  const isShorter = inside.length <= outside.length;
  const link = (/** @type {string} */ path) => html("a", { href: address("paths", path), class: "mono" }, path);
  return [
    html("h3", {}, isShorter ? "Tracked files that start it" : "Every tracked file starts it but these"),
    html("p", {}, shortList(isShorter ? inside : outside, 20, link)),
  ];
}

/** @type {(job: Job, event: string, cell: Cell) => void} */
function showReasons(job, event, cell) {
  const dialog = /** @type {HTMLDialogElement} */ (required("#reasons"));
  const close = html("button", { class: "button", autofocus: "" }, "Close");
  close.addEventListener("click", () => dialog.close());
  fill(dialog, {},
    html("div", { class: "titlebar" }, html("h2", { id: "reasons-title" }, `${shortPath(job.workflow)}: ${job.id}`), close),
    html("p", {}, `${event}: `, badge(cell.starts, frequencyNames[cell.starts])),
    placeList(placesAt(cell.why)),
    cell === job.cells[0] && cell.starts === "some" && startingFiles(job)).showModal();
}

/** @type {(job: Job, event: string, cell: Cell, text?: string) => HTMLElement} */
function answerButton(job, event, cell, text = frequencyNames[cell.starts]) {
  const button = badge(cell.starts, text, "button");
  button.addEventListener("click", () => showReasons(job, event, cell));
  return button;
}

/** @param {Job} job */
function labelButtons(job) {
  const buttons = job.labels.map(({ label, cell }) => {
    const text = cell.starts === "always" ? label : `${label}: ${frequencyNames[cell.starts]}`;
    return answerButton(job, `With the label ${label}`, cell, text);
  });
  return buttons.length > 0 && html("div", { class: "badges" }, buttons);
}

/**
 * Table rows for some jobs, under a heading row for each workflow.
 * @template {{job: {workflow: string}}} Item
 * @param {Item[]} items
 * @param {number} columns
 * @param {(item: Item) => HTMLElement} rowOf
 */
export function rowsByWorkflow(items, columns, rowOf) {
  return [...groupedBy(items, ({ job }) => job.workflow)].flatMap(([file, group]) => {
    const events = report.workflows.find((workflow) => workflow.file === file)?.events.join(", ");
    const title = html("th", { colspan: columns }, workflowLink(file), html("span", { class: "muted" }, `on ${events}`));
    return [html("tr", { class: "group" }, title), ...group.map(rowOf)];
  });
}

/** @returns {import("./dom.js").View} */
export function eventsView() {
  const labels = [...new Set(report.jobs.flatMap((job) => job.labels.map(({ label }) => label)))].sort();
  const headings = ["Job", ...report.events, ...(labels.length > 0 ? ["Pull request with a label"] : [])];
  const entries = report.jobs.filter((job) => !runsThroughCallers(job)).map((job) => {
    const cells = job.cells.map((cell, index) => answerButton(job, report.events[index], cell));
    const drawn = report.workflows.find(({ file }) => file === job.workflow)?.jobs.find(({ id }) => id === job.id);
    const text = `${placeName({ file: job.workflow, line: drawn?.line ?? 0 })} ${job.id} ${drawn?.name ?? ""}`;
    return { job, text, row: tableRow(job.id, labels.length > 0 ? [...cells, labelButtons(job)] : cells) };
  });
  const search = searchBox("A workflow or job");
  const answer = selectOf([["", "Any answer"], ...Object.entries(frequencyNames)]);
  const label = selectOf([["", "Any or none"], ...labels.map((name) => /** @type {[string, string]} */ ([name, name]))]);
  const result = html("div", {});

  const fields = { "On a pull request": answer, ...(labels.length > 0 && { Label: label }), Search: search };
  const filters = controls(fields, () => {
    const shown = entries.filter(({ job, text }) =>
      ["", job.cells[0].starts].includes(answer.value) &&
      (!label.value || job.labels.some((each) => each.label === label.value)) &&
      hasWords(text, search.value));
    const table = tableOf(headings, rowsByWorkflow(shown, headings.length, ({ row }) => row));
    table.classList.add("sticky");
    fill(result, {}, shown.length > 0 ? oneTabStop(table, "a, button", "tr") : emptyNotice("No job matches."));
    return `${shown.length} of ${counted(entries.length, "job")}`;
  });
  const lead = "Select an answer for its reasons; the arrow keys move between them. " +
    "A label is listed where it makes a difference, and a call of another workflow is one job.";
  return { content: [...heading("What runs when", lead), filters, result] };
}
