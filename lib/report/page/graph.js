import { report, runsThroughCallers } from "./data.js";
import { address, controls, counted, emptyNotice, fill, frequencyNames, heading, html, selectOf } from "./dom.js";
import { shortPath, signs, workflowLink } from "./dom.js";

/** @import {DrawnJob, Frequency, Workflow} from "./data.js" */

/**
 * What diagram_layouts() in ../data/drawing.cpp writes for a workflow. `from` and `to` are indexes of its jobs.
 * @typedef {[x: number, y: number]} Point
 * @typedef {[from: number, to: number, points: Point[], closesCycle: boolean]} Line
 * @typedef {{size: Point, box_size: Point, boxes: Point[], lines: Line[]}} Layout
 */

const { layouts } = /** @type {typeof report & {layouts: Layout[]}} */ (report);

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: import("./dom.js").Child[]) => SVGElement} */
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(text: string, letters: number) => string} */
const clipped = (text, letters) => (text.length > letters ? `${text.slice(0, letters - 1)}…` : text);

/** @param {Line} line */
function needLine([, , points, closesCycle]) {
  const curves = points.slice(1).map(([x, y], index) => {
    const [lastX, lastY] = points[index];
    return `C${(lastX + x) / 2},${lastY} ${(lastX + x) / 2},${y} ${x},${y}`;
  });
  return svg("path", { d: `M${points[0]} ${curves.join(" ")}`, "stroke-dasharray": closesCycle ? "5 4" : "none" });
}

/** @type {(job: DrawnJob, at: Point, size: Point, starts?: Frequency) => SVGElement} */
function jobBox(job, at, [width, height], starts) {
  const [idLetter, detailLetter, room] = [7.25, 6.6, width - 20];
  const state = starts ? `${signs[starts]} ${frequencyNames[starts]}  ` : "";
  const callee = job.calls ? shortPath(job.calls) : job.calls_unread;
  const description = [job.id, job.name, job.needs.length > 0 && `needs ${job.needs.join(", ")}`, callee && `calls ${callee}`];
  const call = callee && svg("text", { x: 10 + state.length * detailLetter, y: 35, class: "detail" },
    clipped(`→ ${callee.replace(/.*\/\.github\/workflows\//, "")}`, Math.floor(room / detailLetter) - state.length));
  return svg("g", { class: starts ?? "", transform: `translate(${at})`, role: "group", tabindex: -1, cursor: "pointer" },
    svg("title", {}, description.filter(Boolean).join("\n")),
    svg("rect", { width, height, rx: 6 }),
    svg("text", { x: 10, y: state || call ? 18 : 26 }, clipped(job.id, Math.floor(room / idLetter))),
    svg("text", { x: 10, y: 35, class: "detail" }, state),
    job.calls ? svg("a", { href: address("workflows", job.calls), tabindex: -1 }, call) : call);
}

/**
 * The nearest box in the direction of an arrow key: within the column, or in the next one.
 * @param {Point[]} boxes
 * @param {number} from
 * @param {string} key
 */
function boxTowards(boxes, from, key) {
  const offsets = boxes.map(([x, y], index) => ({ index, across: x - boxes[from][0], down: y - boxes[from][1] }));
  const ahead = offsets.filter(({ across, down }) =>
    ({ ArrowLeft: across < 0, ArrowRight: across > 0, ArrowUp: !across && down < 0, ArrowDown: !across && down > 0 })[key]);
  ahead.sort((one, other) => Math.abs(one.across) - Math.abs(other.across) || Math.abs(one.down) - Math.abs(other.down));
  return ahead.at(0)?.index;
}

/**
 * Selects the box that a click or a key focuses. The graph takes one press of Tab, and one for that box's link.
 * @param {SVGElement} picture
 * @param {Layout} layout
 * @param {SVGElement[]} boxes
 * @param {SVGElement[]} paths
 */
function makeSelectable(picture, layout, boxes, paths) {
  const select = (/** @type {number | undefined} */ chosen) => {
    const near = new Set([chosen]);
    layout.lines.forEach(([from, to], index) => {
      const isOwn = from === chosen || to === chosen;
      const look = isOwn ? { stroke: "var(--blue)", strokeWidth: "2.5", opacity: "1" }
        : { stroke: "", strokeWidth: "", opacity: chosen === undefined ? "" : "0.12" };
      Object.assign(paths[index].style, look);
      if (!isOwn) return;
      near.add(from).add(to);
      // Over the lines that share its lane.
      boxes[0].before(paths[index]);
    });
    boxes.forEach((box, index) => {
      box.setAttribute("aria-current", String(index === chosen));
      box.setAttribute("opacity", chosen === undefined || near.has(index) ? "1" : "0.55");
      box.querySelector("rect")?.setAttribute("stroke-width", index === chosen ? "3" : "1");
    });
  };
  const enterAt = (/** @type {SVGElement} */ entry) => {
    for (const box of boxes) {
      for (const stop of [box, ...box.querySelectorAll("a")]) stop.setAttribute("tabindex", box === entry ? "0" : "-1");
    }
  };
  const holderOf = (/** @type {Event} */ { target }) => boxes.findIndex((box) => box.contains(/** @type {Node} */ (target)));
  // On the frame, since Chromium makes a tab stop of any SVG element that listens for the focus.
  const frame = html("div", { class: "card scroll graph" }, picture);
  frame.addEventListener("focusin", (event) => {
    const index = holderOf(event);
    if (index < 0) return;
    enterAt(boxes[index]);
    select(index);
  });
  frame.addEventListener("click", (event) => select(holderOf(event) < 0 ? undefined : holderOf(event)));
  frame.addEventListener("keydown", (event) => {
    const index = holderOf(event);
    if (index < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") select(undefined);
    if (event.key === "Enter") select(index);
    const next = boxTowards(layout.boxes, index, event.key);
    if (next === undefined) return;
    event.preventDefault();
    boxes[next].focus();
  });
  enterAt(boxes[0]);
  return frame;
}

/** @type {(workflow: Workflow, event: number) => HTMLElement} */
function jobGraph(workflow, event) {
  if (workflow.jobs.length === 0) return emptyNotice("No job could be read.");
  const layout = layouts[report.workflows.indexOf(workflow)];
  const own = report.jobs.filter((job) => job.workflow === workflow.file && !runsThroughCallers(job));
  const answers = new Map(own.map((job) => [job.id, job.cells[event].starts]));
  const paths = layout.lines.map(needLine);
  const boxes = workflow.jobs.map((job, index) => jobBox(job, layout.boxes[index], layout.box_size, answers.get(job.id)));
  // With room for the ring round a focused box.
  const [width, height] = layout.size.map((length) => length + 12);
  const picture = fill(svg("svg", {}), { width, height, viewBox: `-6 -6 ${width} ${height}`, role: "group", "aria-label": "Jobs" },
    paths, boxes);
  return makeSelectable(picture, layout, boxes, paths);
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
  const lead = "A line joins a job to those on its left that it needs, and → marks a call of another workflow. " +
    "Select a job, with a click or the arrow keys, to highlight its lines.";
  return {
    content: [...heading("Workflows", lead), controls({ Workflow: choice, Event: event }, draw), result],
    show(file) {
      choice.value = file;
      draw();
    },
  };
}
