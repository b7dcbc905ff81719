import { placesAt, report } from "./data.js";
import { comparison, controls, counted, disclosure, emptyNotice, fill, groupedBy, hasWords, heading } from "./dom.js";
import { html, placeList, prose, searchBox, shortPath, tableOf, tableRow, workflowLink } from "./dom.js";

/** @import {Pin} from "./data.js" */
/** @import {View} from "./dom.js" */

/** @returns {View} */
export function siblingsView() {
  const families = report.families.flatMap(({ name, bond, table }) => [
    html("h3", {}, name),
    html("p", { class: "muted" }, prose(`${counted(table.rows.length - 1, "workflow")} that ${bond}`)),
    comparison(table),
  ]);
  const intro = heading("Siblings", "Workflows that do the same work for different components, against the same events.");
  return { content: [...intro, ...(families.length > 0 ? families : [emptyNotice("No three workflows are siblings.")])] };
}

/** @param {Pin} pin */
function pinRow({ kind, name, version, age_days, fate, places }) {
  const found = placesAt(places);
  const where = found.length === 1
    ? html("span", { class: "mono muted" }, `${shortPath(found[0].file)}:${found[0].line}`)
    : disclosure([counted(found.length, "place")], () => placeList(found));
  const age = age_days === null ? prose(fate) : html("strong", {}, `${counted(age_days, "day")} old`);
  return tableRow(name, [version && html("code", {}, version), kind, age, where]);
}

/** @returns {View} */
export function pinsView() {
  const intro = heading("Pins",
    `The versions that CI asks for. Offline, only a dated nightly tells its age (on ${report.as_of}).`);
  const entries = report.pins.map((pin) => ({ text: `${pin.name} ${pin.version} ${pin.kind}`, row: pinRow(pin) }));
  const search = searchBox("A name, version or kind");
  const result = html("div", { class: "pins" });
  const filters = controls({ Search: search }, () => {
    const rows = entries.filter(({ text }) => hasWords(text, search.value)).map(({ row }) => row);
    const table = tableOf(["Name", "Version", "Kind", "Age or retirement", "Where"], rows);
    fill(result, {}, rows.length > 0 ? table : emptyNotice("No pin found."));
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
    tableRow(shortPath(file), [places.map(({ line, text }) =>
      html("div", {}, html("span", { class: "muted" }, `Line ${line}: `), prose(text)))]));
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
