import { report } from "./data.js";
import { badge, controls, counted, disclosure, emptyNotice, fill, hasWords, heading, html, moreButton } from "./dom.js";
import { placeList, prose, searchBox, selectOf, shortList, shortPath, tableOf, tableRow } from "./dom.js";
import { oneTabStop } from "./keyboard.js";

/**
 * The keys are those of docs/cost.md.
 * @typedef {{starts: number, runs: number, needless: number, needless_runs: number}} Counts
 * @typedef {{class: string, runs: number, labels: string[]}} Runner
 * @typedef {{workflow: string, id: string, maybe: number, exact: boolean, runners: Runner[]}} CostedJob
 * @typedef {Counts & CostedJob & {unjudged: import("./data.js").Place | null}} JobCost
 * @typedef {Counts & {commits: number, shallow: boolean, jobs: JobCost[], proposals: Proposal[]}} Cost
 */

/**
 * @typedef {object} Proposal
 * @property {string} workflow
 * @property {string | null} job
 * @property {string[]} events
 * @property {boolean} replaces
 * @property {string[]} paths
 * @property {string[]} jobs
 * @property {number} saved_runs
 * @property {number} kept_starts
 * @property {string[]} hanging_checks
 */

const chartedJobs = 15;

/** @param {number} count */
const figure = (count) => count.toLocaleString("en");

/** @param {JobCost} job */
const runsOf = ({ runs, exact }) => `${figure(runs)}${exact ? "" : "+"}`;

/** @type {(kind: string, share: number) => HTMLElement} */
function barPart(kind, share) {
  const part = html("span", { class: `part ${kind}` });
  part.style.width = `${100 * share}%`;
  return part;
}

/** @param {JobCost[]} jobs The most runs first. */
function costChart(jobs) {
  const most = jobs[0].runs;
  const bars = jobs.slice(0, chartedJobs).map((job) => html("li", {},
    html("span", { class: "name" }, job.id, html("span", { class: "muted small" }, ` ${shortPath(job.workflow)}`)),
    html("span", { class: "bar", "aria-hidden": "true" },
      barPart(job.unjudged ? "unjudged" : "needed", (job.runs - job.needless_runs) / most), barPart("needless", job.needless_runs / most)),
    html("span", { class: "value" }, runsOf(job),
      html("span", { class: "muted small" }, job.unjudged ? " not judged" : job.needless_runs > 0 && ` (${figure(job.needless_runs)} needless)`))));
  const key = (/** @type {string} */ kind, /** @type {string} */ text) => html("span", {}, html("span", { class: `part ${kind}` }), text);
  return html("figure", { class: "card padded chart" },
    html("figcaption", { class: "legend" }, html("strong", {}, "The jobs with the most runs"),
      key("needed", "needed"), key("needless", "needless: no changed file is one that it may use"),
      key("unjudged", "not judged: willrun cannot tell all that it uses")),
    html("ol", {}, bars));
}

/** @param {Proposal} proposal */
function proposalCard({ workflow, job, events, replaces, paths, jobs, saved_runs, kept_starts, hanging_checks }) {
  const change = job === null ? `${replaces ? "Replace the" : "Add a"} path filter on \`${events.join("` and `")}\``
    : `Gate \`${job}\` with a change-detection step`;
  const summary = [html("strong", {}, `Saves ${counted(saved_runs, "run")}: `), ...prose(`${change} in \`${shortPath(workflow)}\` `),
    hanging_checks.length > 0 && badge("warning", "would hang a required check")];
  return html("div", { class: "entry" }, disclosure(summary, () => html("div", {},
    html("p", {}, `It lets through all ${counted(kept_starts, "needed start")} of these commits, and saves starts of `, shortList(jobs, 6)),
    hanging_checks.length > 0 && html("p", {}, "These required checks would stay pending: ", shortList(hanging_checks)),
    html("pre", { class: "source paste" }, ["paths:", ...paths.map((path) => `  - ${JSON.stringify(path)}`)].join("\n")))));
}

/** @param {Proposal[]} proposals */
function proposalList(proposals) {
  if (proposals.length === 0) return emptyNotice("Among the jobs that were judged, no filter would save a start and keep every needed one.");
  const cards = proposals.map(proposalCard);
  return html("div", { class: "card padded" }, cards.slice(0, 5), moreButton(cards.slice(5)));
}

/** @param {JobCost} job */
function costRow(job) {
  const { id, workflow, starts, maybe, needless, runners, unjudged } = job;
  return tableRow([id, html("span", { class: "muted small" }, ` ${shortPath(workflow)}`)], [
    runsOf(job),
    [figure(starts), maybe > 0 && html("span", { class: "muted small" }, ` and perhaps ${figure(maybe)}`)],
    runners.map((runner, index) => html("span", { title: runner.labels.join(", ") }, index > 0 && ", ", runner.class)),
    unjudged ? disclosure(["not judged"], () => placeList([unjudged])) : figure(needless),
  ]);
}

/** @returns {import("./dom.js").View} */
export function costView() {
  const { cost } = report;
  if (!cost) return { content: [...heading("What CI costs", "Cost comes from replaying commits."), emptyNotice(report.no_cost)] };
  const intro = heading("What CI costs",
    `The last ${counted(cost.commits, "commit")}${cost.shallow ? ", all that this shallow clone has" : ""}, each replayed as a pull request. ` +
    "These are counts of runs (starts times matrix rows), not minutes. A + marks the least that a count can be.");
  if (cost.runs === 0) return { content: [...intro, emptyNotice("None of these commits is certain to start a job.")] };

  const entries = cost.jobs.map((job) => ({ job, row: costRow(job) }));
  const classes = [...new Set(cost.jobs.flatMap(({ runners }) => runners.map((runner) => runner.class)))].sort();
  const runner = selectOf([["", "Any runner"], ...classes.map((name) => /** @type {[string, string]} */ ([name, name]))]);
  const search = searchBox("A workflow or job");
  const result = html("div", { class: "costs" });
  const filters = controls({ Runner: runner, Search: search }, () => {
    const rows = entries.filter(({ job }) => hasWords(`${job.workflow} ${job.id}`, search.value) &&
      (!runner.value || job.runners.some((each) => each.class === runner.value))).map(({ row }) => row);
    const table = tableOf(["Job", "Runs", "Starts", "Runner", "Needless starts"], rows);
    fill(result, {}, rows.length > 0 ? oneTabStop(table, "summary", "tr") : emptyNotice("No job matches."));
    return `${rows.length} of ${counted(entries.length, "job")}`;
  });
  const unjudged = cost.jobs.filter((job) => job.unjudged).length;
  const totals = html("p", {},
    html("strong", {}, `${cost.jobs.every(({ exact }) => exact) ? "" : "At least "}${counted(cost.runs, "run")}`),
    ` from ${counted(cost.starts, "start")}. Needless: ${counted(cost.needless_runs, "run")}.`,
    unjudged > 0 && ` Not judged: ${unjudged} of ${counted(cost.jobs.length, "job")}.`);
  return {
    content: [...intro, totals, costChart(cost.jobs.filter(({ runs }) => runs > 0)),
      html("h3", {}, "Filters that would save runs"), proposalList(cost.proposals), html("h3", {}, "Every job"), filters, result],
  };
}
