// What page_json() in ../json.cpp writes. A number in a list of evidence is an index into `places`.

/**
 * @typedef {{file: string, line: number, text: string}} Place
 * @typedef {{rows: string[][], marked_row: number | null}} Table
 * @typedef {"always" | "some" | "never" | "unknown"} Frequency
 * @typedef {{starts: Frequency, why: number[]}} Cell
 * @typedef {{workflow: string, id: string, cells: Cell[], labels: {label: string, cell: Cell}[]}} Job
 * @typedef {{id: string, name: string, needs: string[], line: number, calls?: string, calls_unread?: string}} DrawnJob
 * @typedef {[path: string, effect: number, useSet: number]} IndexedFile
 * @typedef {[job: number, kind: string, certainty: string, evidence: number[]]} Use
 * @typedef {{kind: string, name: string, version: string, age_days: number | null, fate: string, places: number[]}} Pin
 */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {string[][]} lists Those that its wording may have cut short. The first holds its subjects.
 * @property {"error" | "warning" | "note"} severity
 * @property {string} file
 * @property {number} line
 * @property {string} message
 * @property {string} help
 * @property {Place[]} evidence
 * @property {(Place & {evidence: Place[], missed: number})[]} copies
 * @property {{line: number, lead: string, marked: string, rest: string}[]} source
 * @property {Table} [table]
 * @property {{missed: number, summary: string, examples: {commit: string, date: string, subject: string}[]}} [history]
 */

/**
 * @typedef {object} Workflow
 * @property {string} file
 * @property {string} name
 * @property {string[]} events
 * @property {boolean} runnable
 * @property {string[]} follows
 * @property {DrawnJob[]} jobs
 */

/**
 * @typedef {object} PathIndex
 * @property {IndexedFile[]} files
 * @property {[link: string, target: string][]} links
 * @property {{starts: string, labels: string[]}[]} effects `starts` has `y`, `n` or `m` (maybe) for each job.
 * @property {number[][]} use_sets
 * @property {Use[]} uses
 */

/**
 * @typedef {object} Report
 * @property {string} repository
 * @property {string} as_of
 * @property {string} history
 * @property {Finding[]} findings
 * @property {Place[]} unknowns
 * @property {Workflow[]} workflows
 * @property {import("./graph.js").Layout[]} layouts One for each workflow.
 * @property {string[]} events
 * @property {Job[]} jobs
 * @property {PathIndex} paths
 * @property {{name: string, bond: string, table: Table}[]} families
 * @property {Pin[]} pins
 * @property {Place[]} places
 * @property {import("./checks.js").CheckList} checks
 * @property {import("./cost.js").Cost | null} cost
 * @property {string} no_cost Why there is no cost.
 */

/**
 * To keep the file small, texts that repeat are stored as indexes into `texts`, and what uses share into `ways`.
 * @typedef {object} Packed
 * @property {string[]} texts
 * @property {[file: number, line: number, text: number][]} places
 * @property {(Omit<Finding, "lists"> & {lists: number[][]})[]} findings
 * @property {Omit<PathIndex, "files" | "uses"> & PackedPaths} paths
 */

/**
 * @typedef {object} PackedPaths
 * @property {[folder: number, name: string, effect: number, useSet: number][]} files
 * @property {[job: number, way: number, ...firstEvidence: number[]][]} uses
 * @property {[kind: number, certainty: number, laterEvidence: number[]][]} ways
 */

/** @type {(packed: Omit<Report, keyof Packed> & Packed) => Report} */
const unpacked = ({ texts, places, findings, paths, ...rest }) => ({
  ...rest,
  places: places.map(([file, line, text]) => ({ file: texts[file], line, text: texts[text] })),
  findings: findings.map((finding) => ({ ...finding, lists: finding.lists.map((list) => list.map((item) => texts[item])) })),
  paths: {
    ...paths,
    files: paths.files.map(([folder, name, effect, useSet]) => [texts[folder] + name, effect, useSet]),
    uses: paths.uses.map(([job, way, ...first]) => {
      const [kind, certainty, later] = paths.ways[way];
      return [job, texts[kind], texts[certainty], [...first, ...later]];
    }),
  },
});

export const report = unpacked(JSON.parse(document.getElementById("data")?.textContent ?? ""));

/** @param {number[]} numbers */
export const placesAt = (numbers) => numbers.map((number) => report.places[number]);

const calledFiles = new Set(report.workflows.flatMap(({ jobs }) => jobs.map(({ calls }) => calls)));

/**
 * A called workflow that can also be started by hand has jobs of its own, but "never" would mislead about them.
 * @param {Job} job
 */
export const runsThroughCallers = ({ workflow, cells, labels }) =>
  calledFiles.has(workflow) && labels.length === 0 && cells.every(({ starts }) => starts === "never");
