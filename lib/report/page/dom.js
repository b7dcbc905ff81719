// Building blocks. Every string that enters the page goes through `fill`, which makes it a text node.

/** @import {Frequency, Place, Table} from "./data.js" */
/** @typedef {Node | string | false | undefined} Child */

/**
 * A section of the page. `show` takes its subject, which is `at` in the address and the value of its first field.
 * @typedef {{content: Child[], show?: (argument: string) => void}} View
 */

/**
 * Control characters and changes of writing direction could make one name look like another.
 * @param {string} text
 */
const visible = (text) =>
  text.replace(/(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`);

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children These replace the element's own.
 */
export function fill(element, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 */
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, ...children);

/** @param {string} selector */
export const required = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} text A message, with code between backticks. */
export const prose = (text) =>
  text.split(/`(.+?)`(?![\w`])/).map((part, index) => (index % 2 ? html("code", {}, part) : part));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A button that gives its place to what was left out.
 * @param {(Node | string)[]} rest
 */
export function moreButton(rest, text = `and ${rest.length.toLocaleString("en")} more`) {
  if (rest.length === 0) return undefined;
  const button = html("button", { class: "more" }, text);
  button.addEventListener("click", () => {
    const shown = html("span", { tabindex: -1, class: "opened" }, rest);
    button.replaceWith(shown);
    shown.focus({ preventScroll: true });
  });
  return button;
}

/** @type {(names: string[], most?: number, nameOf?: (name: string) => Node) => HTMLElement} */
export function shortList(names, most = 30, nameOf = (/** @type {string} */ name) => html("code", {}, name)) {
  const items = names.map((name) => html("span", {}, nameOf(name), " "));
  return html("span", { class: "names" }, items.slice(0, most), moreButton(items.slice(most)));
}

/** @param {string} path */
export const shortPath = (path) => path.replace(/^\.github\/workflows\//, "");

/** @type {(section: string, argument: string) => string} */
export const address = (section, argument) => `#${section}?${new URLSearchParams({ at: argument })}`;

/** @param {string} file */
export const workflowLink = (file) => html("a", { href: address("workflows", file) }, shortPath(file));

/** @type {(title: string, lead: string) => Child[]} */
export const heading = (title, lead) => [html("h2", {}, title), html("p", { class: "lead" }, prose(lead))];

/** @param {string} text */
export const emptyNotice = (text) => html("p", { class: "empty" }, prose(text));

// Each tone has a sign of its own, so that none is told by colour alone.
export const signs = { error: "✕", warning: "▲", note: "○", always: "●", some: "◐", never: "–", unknown: "?" };

/** @type {Record<Frequency, string>} */
export const frequencyNames = { always: "always", some: "some paths", never: "never", unknown: "unknown" };

/** @type {(tone: keyof typeof signs, text: string, tag?: "span" | "button") => HTMLElement} */
export const badge = (tone, text, tag = "span") =>
  html(tag, { class: `badge ${tone}` }, html("span", { "aria-hidden": "true" }, `${signs[tone]} `), text);

/** @param {{file: string, line: number}} place */
export const placeName = ({ file, line }) => `${file}:${line}`;

/**
 * @param {Place[]} places
 * @param {(text: string) => Child[]} worded
 */
export function placeList(places, worded = prose) {
  const item = (/** @type {Place} */ place) =>
    html("li", {}, place.file && html("span", { class: "mono" }, shortPath(placeName(place))), " ", worded(place.text));
  return html("ol", { class: "places" }, places.map(item));
}

/**
 * A `details` element whose body is built when it is first opened.
 * @param {Child[]} summary
 * @param {() => Child} makeBody
 */
export function disclosure(summary, makeBody) {
  const details = html("details", {}, html("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(makeBody() || ""), { once: true });
  return details;
}

/** @type {(name: Child | Child[], cells: (Child | Child[])[]) => HTMLElement} */
export const tableRow = (name, cells) =>
  html("tr", {}, html("th", { scope: "row" }, name), cells.map((cell) => html("td", {}, cell)));

/** @type {(headings: string[], rows: HTMLElement[]) => HTMLElement} */
export function tableOf(headings, rows) {
  // A heading may be a long path.
  const breakable = (/** @type {string} */ text) => text.split(/(?<=.[/_])/).flatMap((part) => [part, html("wbr", {})]);
  const head = html("thead", {}, html("tr", {}, headings.map((text) => html("th", { scope: "col" }, breakable(text)))));
  // On a narrow screen, each cell stands under its own heading.
  for (const row of rows) {
    row.querySelectorAll(":scope > td").forEach((cell, index) => cell.setAttribute("data-heading", visible(headings[index + 1])));
  }
  return html("div", { class: "card scroll" }, html("table", {}, head, html("tbody", {}, rows)));
}

/** @type {Map<string, Frequency>} */
const answerTones = new Map([["yes", "always"], ["gated", "some"], ["no", "never"], ["maybe", "unknown"]]);

/**
 * Whether a sibling runs where at least two of the others, and three in four, do not; or the reverse.
 * @param {string[]} column
 * @param {number} row
 */
function isOddAnswer(column, row) {
  const runs = (/** @type {string} */ text) => text === "yes" || text === "gated";
  const peers = column.filter((text, index) => index !== row && answerTones.has(text));
  const opposed = peers.filter((text) => (column[row] === "no" ? runs(text) : runs(column[row]) && text === "no"));
  return opposed.length >= 2 && opposed.length * 4 >= peers.length * 3;
}

/** @type {(text: string, isOdd?: boolean) => Child} */
export function siblingAnswer(text, isOdd = false) {
  const tone = answerTones.get(text);
  if (!tone) return text === "-" ? "n/a" : text;
  return isOdd ? html("span", { class: "odd" }, badge("warning", `${text}, odd`)) : badge(tone, text);
}

/** @param {Table} table A finding's or a family's. */
export function comparison({ rows: [headings, ...rows], marked_row }) {
  const columns = headings.map((_, column) => rows.map((row) => row[column]));
  const lines = rows.map(([name, ...cells], index) => {
    const marked = index + 1 === marked_row;
    const answers = cells.map((text, column) => siblingAnswer(text, isOddAnswer(columns[column + 1], index)));
    const line = tableRow(marked ? `▸ ${name}` : name, answers);
    line.classList.toggle("marked", marked);
    return line;
  });
  const table = tableOf(headings, lines);
  table.classList.add("comparison");
  return table;
}

/** @param {[value: string, text: string][]} options */
export const selectOf = (options) => html("select", {}, options.map(([value, text]) => html("option", { value }, text)));

/** @param {string} placeholder */
export const searchBox = (placeholder) => html("input", { type: "search", placeholder, spellcheck: "false" });

/** @type {(text: string, query: string) => boolean} */
export function hasWords(text, query) {
  const lower = text.toLowerCase();
  // `ci.yml:1` must not find line 12.
  const hasWord = (/** @type {string} */ word) =>
    (/:\d+$/.test(word) ? lower.split(word).slice(1).some((rest) => !/^\d/.test(rest)) : lower.includes(word));
  return query.toLowerCase().split(/\s+/).map((word) => word.replace(/(:\d+)(:\d+)?:?$/, "$1")).every(hasWord);
}

/**
 * A row of labelled fields.
 * @param {Record<string, HTMLElement>} fields By label.
 * @param {() => string | void} update Runs now and after each change. What it returns is shown beside the fields.
 */
export function controls(fields, update) {
  const status = html("output", {});
  const labels = Object.entries(fields).map(([name, field]) => {
    field.setAttribute("aria-label", name);
    return html("label", {}, name, field);
  });
  const row = html("div", { class: "controls" }, labels, status);
  const refresh = () => fill(status, {}, update() ?? "");
  row.addEventListener("input", refresh);
  refresh();
  return row;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
export function groupedBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}
