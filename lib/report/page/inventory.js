import { placesAt, report } from "./data.js";
import { comparison, controls, counted, disclosure, emptyNotice, fill, groupedBy, hasWords, heading } from "./dom.js";
import { html, placeList, placeName, prose, searchBox, shortPath, siblingAnswer, tableOf, tableRow, workflowLink } from "./dom.js";
import { oneTabStop } from "./keyboard.js";

/** @import {Pin} from "./data.js" */
/** @import {View} from "./dom.js" */

function siblingsLegend() {
  const meanings = [
    [siblingAnswer("yes"), "runs"],
    [siblingAnswer("gated"), "runs for some changed files"],
    [siblingAnswer("no"), "does not run"],
    [siblingAnswer("maybe"), "unknown"],
    [siblingAnswer("-"), "does not apply"],
    [siblingAnswer("no", true), "unlike at least three in four of the others"],
  ];
  return [
    html("p", { class: "legend" }, meanings.map(([sample, meaning]) => html("span", {}, sample, " ", meaning))),
    html("p", { class: "muted" }, "A column is an event, a label, or a pull request that changes the file or folder that it names. " +
      "“Own file” is the workflow's, and “own folder” the one that is named after it."),
  ];
}

/** @returns {View} */
export function siblingsView() {
  const families = report.families.flatMap(({ name, bond, table }) => [
    html("h3", {}, name),
    html("p", { class: "muted" }, prose(`${counted(table.rows.length - 1, "workflow")} that ${bond}`)),
    comparison(table),
  ]);
  const intro = heading("Siblings", "Workflows that do the same work for different components, against the same events.");
  return { content: [...intro, ...(families.length > 0 ? [...siblingsLegend(), ...families] : [emptyNotice("No three workflows are siblings.")])] };
}

/** @param {Pin} pin */
function pinRow({ kind, name, version, age_days, fate, places }) {
  const found = placesAt(places);
  const where = found.length === 1
    ? html("span", { class: "mono muted" }, shortPath(placeName(found[0])))
    : disclosure([counted(found.length, "place")], () => placeList(found));
  const age = age_days === null ? prose(fate) : html("strong", {}, `${counted(age_days, "day")} old`);
  return tableRow(name, [version && html("code", {}, version), kind, age, where]);
}

/** @returns {View} */
export function pinsView() {
  const intro = heading("Pins",
    `The versions that CI asks for. Offline, only a dated nightly tells its age (on ${report.as_of}).`);
  const entries = report.pins.map((pin) => {
    const places = placesAt(pin.places).map((place) => `${placeName(place)} ${place.text}`);
    return { text: [pin.name, pin.version, pin.kind, ...places].join("\n"), row: pinRow(pin) };
  });
  const search = searchBox("A name, version, kind or file:line");
  const result = html("div", { class: "pins" });
  const filters = controls({ Search: search }, () => {
    const rows = entries.filter(({ text }) => hasWords(text, search.value)).map(({ row }) => row);
    const table = tableOf(["Name", "Version", "Kind", "Age or retirement", "Where"], rows);
    fill(result, {}, rows.length > 0 ? oneTabStop(table, "summary", "tr") : emptyNotice("No pin found."));
    return `${rows.length} of ${counted(entries.length, "pin")}`;
  });
  return { content: [...intro, filters, result] };
}

const refusedWorkflows = report.workflows.filter(({ runnable }) => !runnable);
const unreadCalls = groupedBy(
  report.workflows.flatMap(({ file, jobs }) =>
    jobs.flatMap(({ id, line, calls_unread }) => (calls_unread ? [{ file, line, text: id, callee: calls_unread }] : []))),
  ({ callee }) => callee);

export const unknownCount = refusedWorkflows.length + unreadCalls.size + report.unknowns.length;

/** @returns {View} */
export function unknownsView() {
  /** @type {(title: string, headings: string[], rows: HTMLElement[]) => HTMLElement[]} */
  const part = (title, headings, rows) => (rows.length > 0 ? [html("h3", {}, title), tableOf(headings, rows)] : []);
  const refused = refusedWorkflows.map(({ file }) => tableRow(workflowLink(file), []));
  const unfollowed = [...groupedBy(report.unknowns, ({ file }) => file)].map(([file, places]) =>
    tableRow(shortPath(file), [[...groupedBy(places, ({ text }) => text)].map(([text, group]) => {
      const lines = [...new Set(group.map(({ line }) => line))];
      return html("div", {}, html("span", { class: "muted" }, `Line${lines.length > 1 ? "s" : ""} ${lines.join(", ")}: `), prose(text));
    })]));
  const calls = [...unreadCalls].map(([callee, callers]) =>
    tableRow(callee, [disclosure([counted(callers.length, "job")], () => placeList(callers))]));
  return {
    content: [
      ...heading("Not analyzed", "A job may use more files than this report shows, through any of these."),
      unknownCount === 0 && emptyNotice("Every workflow was read, and no script was lost track of."),
      ...part("Refused by GitHub", ["Workflow"], refused),
      ...part("Could not be followed", ["File", "Why"], unfollowed),
      ...part("Called workflows that are not in this repository", ["Workflow", "Called by"], calls),
    ],
  };
}
