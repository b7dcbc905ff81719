import { addressedState, fieldsAddress, restoreFields } from "./address.js";
import { checksView } from "./checks.js";
import { costView } from "./cost.js";
import { report } from "./data.js";
import { counted, fill, html, prose, required } from "./dom.js";
import { eventsView } from "./events.js";
import { findingsView } from "./findings.js";
import { workflowsView } from "./graph.js";
import { pinsView, siblingsView, unknownCount, unknownsView } from "./inventory.js";
import { pathsView } from "./paths.js";

/**
 * A section is built when it is first shown. Its tab then leads back to the filters that it had.
 * @type {{name: string, make: () => import("./dom.js").View, count?: number, view?: import("./dom.js").View}[]}
 */
const sections = [
  { name: "findings", make: findingsView, count: report.findings.length },
  { name: "checks", make: checksView },
  { name: "cost", make: costView },
  { name: "events", make: eventsView },
  { name: "paths", make: pathsView },
  { name: "workflows", make: workflowsView, count: report.workflows.length },
  { name: "siblings", make: siblingsView, count: report.families.length },
  { name: "pins", make: pinsView, count: report.pins.length },
  { name: "unknowns", make: unknownsView, count: unknownCount },
];

const tabs = new Map(sections.map(({ name }) => [name, required(`nav a[href="#${name}"]`)]));
const tabOf = (/** @type {string} */ name) => /** @type {HTMLElement} */ (tabs.get(name));
const main = required("main");
const notice = html("p", { class: "notice", role: "alert" });

/** @type {(typeof sections)[number] | undefined} */
let current;
/**
 * All that is typed into one field in a row is one step for Back.
 * @type {EventTarget | null}
 */
let typingIn = null;

function showSection() {
  const { section: name, values } = addressedState();
  const section = sections.find((each) => each.name === name) ?? sections[0];
  section.view ??= section.make();
  /** @type {HTMLDialogElement} */ (required("#reasons")).close();
  if (section !== current) {
    current = section;
    for (const each of sections) tabOf(each.name).ariaCurrent = each === section ? "page" : null;
    fill(main, {}, notice, section.view.content);
    scrollTo(0, 0);
  }
  typingIn = null;
  fill(notice, {}, prose(restoreFields(section.view, values).join(" ")));
  tabOf(section.name).setAttribute("href", fieldsAddress(section.name, section.view));
}

/** @param {Event} event */
function recordFields({ type, target }) {
  if (!current?.view) return;
  const hash = fieldsAddress(current.name, current.view);
  tabOf(current.name).setAttribute("href", hash);
  fill(notice, {});
  if (hash === location.hash) return;
  history[type === "change" || target === typingIn ? "replaceState" : "pushState"](null, "", hash);
  typingIn = target instanceof HTMLInputElement ? target : null;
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
// The address holds the section, so the link must not change it.
required(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  main.focus();
});
main.addEventListener("input", recordFields);
main.addEventListener("change", recordFields);
addEventListener("hashchange", showSection);
showMasthead();
showSection();
