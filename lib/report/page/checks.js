import { report } from "./data.js";
import { badge, controls, counted, disclosure, emptyNotice, fill, groupedBy, hasWords, heading, html } from "./dom.js";
import { placeList, prose, searchBox, selectOf, shortList, shortPath, tableOf, tableRow, workflowLink } from "./dom.js";
import { rowsByWorkflow } from "./events.js";
import { oneTabStop } from "./keyboard.js";

/**
 * The keys are those of docs/checks.md.
 * @import {Place} from "./data.js"
 * @typedef {object} Check
 * @property {string} name
 * @property {string} workflow
 * @property {string} id
 * @property {boolean} required
 * @property {string[]} covers
 * @property {string | null} reason
 * @property {Place[]} why
 */

/**
 * @typedef {object} CheckList
 * @property {string} branch
 * @property {string[]} require
 * @property {Check[]} checks
 * @property {{workflow: string, name: string, needs: string[], yaml: string}[]} aggregators
 * @property {{workflow: string, ids: string[], why: Place[]}[]} uncovered
 */

/** @type {Record<string, [tone: "always" | "warning" | "error" | "unknown", text: string]>} */
const checkVerdicts = {
  safe: ["always", "safe"],
  pending: ["warning", "may never report"],
  "hides-failure": ["error", "hides a failure"],
  "shared-name": ["warning", "shares its name"],
  unknown: ["unknown", "unknown"],
};

/** @param {Check} check */
const verdictOf = ({ reason }) => reason ?? "safe";

/** @param {Check} check */
function checkRow(check) {
  const { name, required: isRequired, covers, why: [first, ...evidence] } = check;
  const detail = first ? disclosure(prose(first.text), () => placeList([{ ...first, text: "" }, ...evidence]))
    : covers.length > 0 && disclosure([`Also stands for ${counted(covers.length, "job")}`], () => shortList(covers));
  const title = [name, isRequired && html("span", { class: "count" }, "required today")];
  return tableRow(title, [badge(...checkVerdicts[verdictOf(check)]), detail]);
}

/** @param {CheckList} list */
function checkAdvice({ branch, require, aggregators, uncovered }) {
  const additions = aggregators.map(({ workflow, name, needs, yaml }) => tableRow(workflowLink(workflow), [
    disclosure(prose(`Add and require \`${name}\`, for ${counted(needs.length, "job")}`), () => html("pre", { class: "source paste" }, yaml)),
  ]));
  const left = uncovered.map(({ workflow, ids, why }) => html("div", { class: "entry" },
    workflowLink(workflow), " ", shortList(ids, 4), placeList(why)));
  return [
    html("h3", {}, `Require on ${branch}`, html("span", { class: "count" }, String(require.length))),
    require.length > 0 ? html("div", { class: "card padded" }, shortList(require)) : emptyNotice("No check is safe to require yet."),
    ...(additions.length > 0 ? [
      html("h3", {}, "Jobs to add", html("span", { class: "count" }, String(additions.length))),
      oneTabStop(tableOf(["Workflow", "To paste under jobs:"], additions), "a, summary", "tr"),
    ] : []),
    left.length > 0 && html("div", { class: "card padded spaced" }, disclosure(
      [`No check can cover ${counted(left.length, "workflow")} that some pull requests do not start`], () => html("div", {}, left))),
  ];
}

/** @returns {import("./dom.js").View} */
export function checksView() {
  const { checks } = report.checks;
  const intro = heading("Which checks to require",
    "A check is safe to require when every pull request gets a result for it, and it fails when a job that it stands for fails.");
  if (checks.length === 0) return { content: [...intro, emptyNotice("A pull request shows no checks.")] };

  const entries = checks.map((check) => ({ job: check, row: checkRow(check) }));
  const verdict = selectOf([["", "Any verdict"], ...[...groupedBy(checks, verdictOf)].map(([key, group]) =>
    /** @type {[string, string]} */ ([key, `${checkVerdicts[key][1]} (${group.length})`]))]);
  const search = searchBox("A check, job or workflow");
  const result = html("div", { class: "checks" });
  const filters = controls({ Verdict: verdict, Search: search }, () => {
    const shown = entries.filter(({ job }) =>
      ["", verdictOf(job)].includes(verdict.value) && hasWords(`${job.name} ${job.id} ${shortPath(job.workflow)}`, search.value));
    const table = tableOf(["Check", "Verdict", "Why"], rowsByWorkflow(shown, 3, ({ row }) => row));
    fill(result, {}, shown.length > 0 ? oneTabStop(table, "a, summary", "tr") : emptyNotice("No check matches."));
    return `${shown.length} of ${counted(checks.length, "check")}`;
  });
  return { content: [...intro, ...checkAdvice(report.checks), html("h3", {}, "Every check"), filters, result] };
}
