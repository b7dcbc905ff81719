import { placesAt, report } from "./data.js";
import { badge, comparison, controls, counted, disclosure, emptyNotice, groupedBy, hasWords } from "./dom.js";
import { heading, html, moreButton, placeList, placeName, prose, searchBox, selectOf, shortPath } from "./dom.js";

/** @import {Finding} from "./data.js" */

/** @param {Finding} finding */
function sourceLines({ source }) {
  const lines = source.flatMap(({ line, lead, marked, rest }) => [
    html("span", { class: "number" }, String(line)), lead, marked && html("mark", {}, marked), `${rest}\n`,
  ]);
  return html("pre", { class: "source" }, lines);
}

/**
 * A finding's wording, in which "`a`, `b` and 3 more" opens if the finding has that list, or one that holds it.
 * @param {Finding} finding
 * @param {string} text
 */
function withWholeLists({ lists }, text) {
  const parts = text.split(/((?:`[^`]+`, )*`[^`]+` (?:and|or) )(\d+) more/);
  return parts.flatMap((part, index) => {
    if (index % 3 !== 2) return prose(part);
    const shown = parts[index - 1].split("`").filter((_, at) => at % 2);
    // Advice gives a folder as a pattern.
    const isShown = (/** @type {string} */ name) => shown.includes(name) || shown.includes(`${name}**`);
    const rests = lists.filter((list) => list.filter(isShown).length === shown.length).map((list) => list.filter((name) => !isShown(name)));
    const exact = rests.find(({ length }) => length === Number(part));
    const rest = exact ?? rests.find(({ length }) => length > Number(part));
    if (!rest) return [`${part} more`];
    const names = rest.flatMap((name, at) => [at ? ", " : "", html("code", {}, name)]);
    return [moreButton(exact ? names : [`${part} of these ${rest.length}: `, ...names], `${part} more`)];
  });
}

/** @param {NonNullable<Finding["history"]>} history */
function replayed({ summary, examples }) {
  const commits = examples.map(({ commit, date, subject }) =>
    html("li", {}, html("span", { class: "mono" }, `${commit.slice(0, 10)} ${date}`), " ", subject));
  return [html("h3", {}, "History"), html("div", {}, summary), html("ul", { class: "places" }, commits)];
}

/** @param {Finding["copies"][number]} copy */
function copyPlaces({ file, line, text, evidence, missed }) {
  const cost = missed > 0 ? ` (${counted(missed, "commit")} missed)` : "";
  return [html("h3", {}, `Also in ${shortPath(file)}${cost}`), placeList([{ file, line, text }, ...evidence])];
}

/** @param {Finding} finding */
function findingBody(finding) {
  const worded = (/** @type {string} */ text) => withWholeLists(finding, text);
  return html("div", { class: "body" },
    finding.source.length > 0 && sourceLines(finding),
    finding.evidence.length > 0 && [html("h3", {}, "Evidence"), placeList(finding.evidence, worded)],
    finding.table && comparison(finding.table),
    finding.history && replayed(finding.history),
    finding.help && [html("h3", {}, "What to do"), html("p", {}, worded(finding.help))],
    finding.copies.flatMap(copyPlaces));
}

/** @param {Finding} finding */
function findingCard(finding) {
  const { severity, rule, file, line, history, copies } = finding;
  const elsewhere = copies.length > 0 ? ` and ${counted(copies.length, "more place")}` : "";
  const missed = copies.reduce((most, copy) => Math.max(most, copy.missed), history?.missed ?? 0);
  const where = html("span", { class: "where mono" }, `${rule} · ${shortPath(file)}:${line}${elsewhere}`);
  const cost = history && html("span", { class: "cost", title: missed === history.missed ? history.summary : "In one of its copies" },
    html("strong", {}, String(missed)), missed === 1 ? " commit missed" : " commits missed");
  const summary = [badge(severity, severity), html("span", {}, withWholeLists(finding, finding.message), where), cost];
  const card = disclosure(summary, () => findingBody(finding));
  card.className = "card finding";
  return card;
}

/** A finding may speak only of a pin's version or variable, so it also goes by the names of the pins at its places. */
const pinsByPlace = groupedBy(
  report.pins.flatMap(({ name, places }) => placesAt(places).map((place) => ({ name, place }))), ({ place }) => placeName(place));

/** @param {Finding} finding */
function searchedText({ rule, file, line, message, help, lists, evidence, copies }) {
  const places = [{ file, line, text: message }, ...evidence, ...copies.flatMap((copy) => [copy, ...copy.evidence])];
  const pins = places.flatMap((place) => pinsByPlace.get(placeName(place)) ?? []).map(({ name }) => name);
  return [rule, help, ...lists, pins, places.map((place) => `${placeName(place)} ${place.text}`)].flat().join("\n");
}

/** @returns {import("./dom.js").View} */
export function findingsView() {
  const intro = heading("Findings",
    `An error stops a workflow, a warning is worth fixing, and a note may be deliberate. ${report.history}`);
  if (report.findings.length === 0) return { content: [...intro, emptyNotice("No findings.")] };

  const entries = report.findings.map((finding) => ({ finding, card: findingCard(finding), text: searchedText(finding) }));
  const choices = (/** @type {"rule" | "severity"} */ key) => [...groupedBy(entries, ({ finding }) => finding[key])]
    .map(([name, group]) => /** @type {[string, string]} */ ([name, `${name} (${group.length})`]));
  const rule = selectOf([["", "All rules"], ...choices("rule").sort()]);
  const severity = selectOf([["", "All severities"], ...choices("severity")]);
  const search = searchBox("A file, file:line, job or pin");
  const none = emptyNotice("No finding matches.");

  const filters = controls({ Severity: severity, Rule: rule, Search: search }, () => {
    for (const { finding, card, text } of entries) {
      const chosen = ["", finding.rule].includes(rule.value) && ["", finding.severity].includes(severity.value);
      card.hidden = !chosen || !hasWords(text, search.value);
    }
    const shown = entries.filter(({ card }) => !card.hidden).length;
    none.hidden = shown > 0;
    return `${shown} of ${counted(entries.length, "finding")}`;
  });
  entries[0].card.open = true;
  return { content: [...intro, filters, ...entries.map(({ card }) => card), none] };
}
