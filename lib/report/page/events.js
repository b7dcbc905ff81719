import { placesAt, report, runsThroughCallers } from "./data.js";
import { badge, controls, counted, emptyNotice, fill, frequencyNames, groupedBy, hasWords, heading } from "./dom.js";
import { html, placeList, required, searchBox, selectOf, shortPath, tableOf, tableRow, workflowLink } from "./dom.js";

/** @import {Cell, Job} from "./data.js" */

/** @type {(job: Job, event: string, cell: Cell) => void} */
function showReasons(job, event, cell) {
  const dialog = /** @type {HTMLDialogElement} */ (required("#reasons"));
  const close = html("button", { class: "button" }, "Close");
  close.addEventListener("click", () => dialog.close());
  fill(dialog, {},
    html("h2", { id: "reasons-title" }, `${shortPath(job.workflow)}: ${job.id}`),
    html("p", {}, `${event}: `, badge(cell.starts, frequencyNames[cell.starts])),
    placeList(placesAt(cell.why)),
    close).showModal();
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
  return html("div", { class: "badges" }, buttons);
}

/**
 * Table rows for some jobs, under a heading row for each workflow.
 * @template {{job: Job}} Item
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
    return { job, row: tableRow(job.id, labels.length > 0 ? [...cells, labelButtons(job)] : cells) };
  });
  const search = searchBox("A workflow or job");
  const answer = selectOf([["", "Any answer"], ...Object.entries(frequencyNames)]);
  const label = selectOf([["", "Any or none"], ...labels.map((name) => /** @type {[string, string]} */ ([name, name]))]);
  const result = html("div", {});

  const fields = { "On a pull request": answer, ...(labels.length > 0 && { Label: label }), Search: search };
  const filters = controls(fields, () => {
    const shown = entries.filter(({ job }) =>
      ["", job.cells[0].starts].includes(answer.value) &&
      (!label.value || job.labels.some((each) => each.label === label.value)) &&
      hasWords(`${job.workflow} ${job.id}`, search.value));
    const table = tableOf(headings, rowsByWorkflow(shown, headings.length, ({ row }) => row));
    table.classList.add("sticky");
    fill(result, {}, shown.length > 0 ? table : emptyNotice("No job matches."));
    return `${shown.length} of ${counted(entries.length, "job")}`;
  });
  const lead = "Select an answer for its reasons. A label is listed where it makes a difference, " +
    "and a call of another workflow is one job.";
  return { content: [...heading("What runs when", lead), filters, result] };
}
