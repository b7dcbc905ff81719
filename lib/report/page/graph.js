import { report, runsThroughCallers } from "./data.js";
import { address, controls, counted, emptyNotice, fill, frequencyNames, heading, html, selectOf } from "./dom.js";
import { shortPath, signs, workflowLink } from "./dom.js";

/** @import {DrawnJob, Frequency, Workflow} from "./data.js" */
/** @typedef {{x: number, y: number}} Point */

const box = { width: 280, height: 44, across: 56, down: 10, letters: 36 };

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: import("./dom.js").Child[]) => Element} */
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(text: string, letters: number) => string} */
const clipped = (text, letters) => (text.length > letters ? `${text.slice(0, letters - 1)}…` : text);

/**
 * Each job comes after all that it needs. Those on a cycle, which GitHub refuses, share a last column.
 * @param {DrawnJob[]} jobs
 */
function columnsOf(jobs) {
  const columns = [];
  const placed = new Set();
  for (let rest = jobs; rest.length > 0; rest = rest.filter(({ id }) => !placed.has(id))) {
    const ready = rest.filter(({ needs }) => needs.every((need) => placed.has(need)));
    const column = ready.length > 0 ? ready : rest;
    for (const { id } of column) placed.add(id);
    columns.push(column);
  }
  return columns;
}

/**
 * Linked jobs stand in columns, each level with the first that it needs if there is room. The rest fill rows below.
 * @param {DrawnJob[]} jobs
 */
function layOut(jobs) {
  const needed = new Set(jobs.flatMap(({ needs }) => needs));
  const isLinked = (/** @type {DrawnJob} */ job) => job.needs.length > 0 || needed.has(job.id);
  /** @type {Map<string, Point>} */
  const points = new Map();
  const level = (/** @type {DrawnJob} */ { needs }) =>
    needs.length > 0 ? Math.min(...needs.map((need) => points.get(need)?.y ?? 0)) : 0;
  let bottom = 0;
  columnsOf(jobs.filter(isLinked)).forEach((column, index) => {
    let free = 0;
    for (const job of column.sort((left, right) => level(left) - level(right))) {
      const y = Math.max(free, level(job));
      points.set(job.id, { x: index * (box.width + box.across), y });
      free = y + box.height + box.down;
    }
    bottom = Math.max(bottom, free + 2 * box.down);
  });
  jobs.filter((job) => !isLinked(job)).forEach(({ id }, index) => {
    points.set(id, { x: (index % 3) * (box.width + box.across), y: bottom + Math.floor(index / 3) * (box.height + box.down) });
  });
  return (/** @type {string} */ id) => points.get(id) ?? { x: 0, y: 0 };
}

/** @type {(from: Point, to: Point) => Element} */
function needLine(from, to) {
  const [start, end] = [from.y + box.height / 2, to.y + box.height / 2];
  const [bend, middle] = [to.x - box.across, to.x - box.across / 2];
  return svg("path", { d: `M${from.x + box.width},${start} H${bend} C${middle},${start} ${middle},${end} ${to.x},${end}` });
}

/** @type {(job: DrawnJob, at: Point, starts?: Frequency) => Element} */
function jobBox(job, at, starts) {
  const state = starts ? `${signs[starts]} ${frequencyNames[starts]}  ` : "";
  const callee = job.calls ? shortPath(job.calls) : job.calls_unread;
  const description = [job.id, job.name, job.needs.length > 0 && `needs ${job.needs.join(", ")}`, callee && `calls ${callee}`];
  const call = callee && svg("text", { x: 10 + state.length * 6.6, y: 35, class: "detail" },
    clipped(`→ ${callee.replace(/.*\/\.github\/workflows\//, "")}`, box.letters + 3 - state.length));
  return svg("g", { class: starts ?? "", transform: `translate(${at.x},${at.y})` },
    svg("title", {}, description.filter(Boolean).join("\n")),
    svg("rect", { width: box.width, height: box.height, rx: 6 }),
    svg("text", { x: 10, y: state || call ? 18 : 26 }, clipped(job.id, box.letters)),
    svg("text", { x: 10, y: 35, class: "detail" }, state),
    job.calls ? svg("a", { href: address("workflows", job.calls) }, call) : call);
}

/** @type {(workflow: Workflow, event: number) => HTMLElement} */
function jobGraph({ file, jobs }, event) {
  if (jobs.length === 0) return emptyNotice("No job could be read.");
  const pointOf = layOut(jobs);
  const own = report.jobs.filter((job) => job.workflow === file && !runsThroughCallers(job));
  const answers = new Map(own.map((job) => [job.id, job.cells[event].starts]));
  const width = Math.max(...jobs.map(({ id }) => pointOf(id).x)) + box.width + 2;
  const height = Math.max(...jobs.map(({ id }) => pointOf(id).y)) + box.height + 2;
  const picture = fill(svg("svg", {}), { width, height, viewBox: `-1 -1 ${width} ${height}`, role: "group", "aria-label": "Jobs" },
    jobs.flatMap(({ id, needs }) => needs.map((need) => needLine(pointOf(need), pointOf(id)))),
    jobs.map((job) => jobBox(job, pointOf(job.id), answers.get(job.id))));
  return html("div", { class: "card scroll graph" }, picture);
}

/** @param {Workflow} workflow */
function workflowFacts({ file, events, follows, runnable }) {
  /** @type {(title: string, files: string[]) => import("./dom.js").Child[]} */
  const links = (title, files) =>
    files.flatMap((each, index) => [index ? ", " : ` ${title} `, workflowLink(each), index === files.length - 1 && "."]);
  const filesWhere = (/** @type {(other: Workflow) => boolean} */ test) => report.workflows.filter(test).map((other) => other.file);
  return html("p", {},
    runnable ? `Listens to ${events.join(", ")}.` : "GitHub refuses this workflow, or one that it calls.",
    links("Called by", filesWhere(({ jobs }) => jobs.some(({ calls }) => calls === file))),
    links("Follows", follows),
    links("Followed by", filesWhere((other) => other.follows.includes(file))));
}

/** @returns {import("./dom.js").View} */
export function workflowsView() {
  const choice = selectOf(report.workflows.map(({ file, jobs }) => [file, `${shortPath(file)} (${counted(jobs.length, "job")})`]));
  const event = selectOf(report.events.map((name, index) => [String(index), name]));
  const [largest] = [...report.workflows].sort((left, right) => right.jobs.length - left.jobs.length);
  const result = html("div", {});
  const draw = () => {
    const workflow = report.workflows[choice.selectedIndex] ?? largest;
    choice.value = workflow.file;
    fill(result, {}, html("h3", {}, workflow.name), workflowFacts(workflow), jobGraph(workflow, Number(event.value)));
  };
  choice.addEventListener("change", () => history.replaceState(null, "", address("workflows", choice.value)));
  const lead = "A line joins a job to those on its left that it needs, and → marks a call of another workflow.";
  return {
    content: [...heading("Workflows", lead), controls({ Workflow: choice, Event: event }, draw), result],
    show(file) {
      choice.value = file;
      draw();
    },
  };
}
