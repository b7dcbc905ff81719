import { report } from "./data.js";
import { counted, fill, html, required } from "./dom.js";
import { eventsView } from "./events.js";
import { findingsView } from "./findings.js";
import { workflowsView } from "./graph.js";
import { pinsView, siblingsView, unknownCount, unknownsView } from "./inventory.js";
import { pathsView } from "./paths.js";

/**
 * A section is built when it is first shown, and then keeps its filters.
 * @type {{name: string, make: () => import("./dom.js").View, count?: number, view?: import("./dom.js").View}[]}
 */
const sections = [
  { name: "findings", make: findingsView, count: report.findings.length },
  { name: "events", make: eventsView },
  { name: "paths", make: pathsView },
  { name: "workflows", make: workflowsView, count: report.workflows.length },
  { name: "siblings", make: siblingsView, count: report.families.length },
  { name: "pins", make: pinsView, count: report.pins.length },
  { name: "unknowns", make: unknownsView, count: unknownCount },
];

/** @param {string} name */
const tabOf = (name) => required(`nav a[href="#${name}"]`);

function showSection() {
  const [name, query] = location.hash.slice(1).split("?");
  const section = sections.find((each) => each.name === name) ?? sections[0];
  const argument = new URLSearchParams(query).get("at");
  const isNew = !section.view;
  section.view ??= section.make();
  if (!tabOf(section.name).hasAttribute("aria-current")) {
    for (const each of sections) tabOf(each.name).ariaCurrent = each === section ? "page" : null;
    fill(required("main"), {}, section.view.content);
    scrollTo(0, 0);
  }
  if (isNew || argument !== null) section.view.show?.(argument ?? "");
}

function showMasthead() {
  const jobs = report.workflows.reduce((sum, workflow) => sum + workflow.jobs.length, 0);
  const warnings = report.findings.filter(({ severity }) => severity === "warning").length;
  const errors = report.findings.filter(({ severity }) => severity === "error").length;
  const problems = `${errors > 0 ? `${counted(errors, "error")} and ` : ""}${counted(warnings, "warning")}`;
  document.title = report.repository ? `CI audit of ${report.repository}` : "CI audit";
  fill(required("#title"), {}, document.title);
  fill(required("#summary"), {},
    `${problems} in ${counted(report.workflows.length, "workflow")} with ${counted(jobs, "job")} · willrun, ${report.as_of}`);
  for (const { name, count } of sections) {
    if (count !== undefined) tabOf(name).append(html("span", { class: "count" }, String(count)));
  }
}

const theme = /** @type {HTMLSelectElement} */ (required("#theme"));
theme.addEventListener("change", () => document.documentElement.setAttribute("data-theme", theme.value));
addEventListener("hashchange", showSection);
showMasthead();
showSection();
