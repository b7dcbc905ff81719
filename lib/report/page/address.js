// Keeps a section's fields in the address, as `#section?field=value`.

import { report } from "./data.js";

/** @import {View} from "./dom.js" */

/** What the address asks for. A workflow's file name alone stands for its graph. */
export function addressedState() {
  const [, section, query] = /^#?([^?]*)\??(.*)/s.exec(location.hash) ?? [];
  const file = new URLSearchParams(`at=${section}`).get("at") ?? "";
  const isWorkflow = report.workflows.some((workflow) => isNamed(workflow.file, file));
  return isWorkflow ? { section: "workflows", values: new URLSearchParams({ at: file }) }
    : { section, values: new URLSearchParams(query) };
}

/** @type {(value: string, name: string) => boolean} */
const isNamed = (value, name) => value === name || value === `.github/workflows/${name}`;

/**
 * The fields on show, each with its key in the address. That of a view's subject is `at`.
 * @param {View} view
 */
function keyedFields(view) {
  const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...document.querySelectorAll(".controls :is(input, select)")]);
  return fields.map((field, index) => {
    const label = field.getAttribute("aria-label") ?? "";
    return { field, label, key: view.show && index === 0 ? "at" : label.toLowerCase().replaceAll(" ", "-") };
  });
}

/**
 * Sets the fields, and gives a sentence for each value that is not among the choices.
 * @param {View} view
 * @param {URLSearchParams} values
 */
export function restoreFields(view, values) {
  const fields = keyedFields(view);
  const missing = [];
  let subject = "";
  for (const { field, label, key } of fields) {
    let value = values.get(key) ?? "";
    if (field instanceof HTMLSelectElement) {
      const option = [...field.options].find((each) => isNamed(each.value, value));
      if (value && !option) missing.push(`This report has no choice \`${value}\` under “${label}”.`);
      value = option?.value ?? "";
      field.selectedIndex = option?.index ?? 0;
    } else {
      field.value = value;
    }
    if (key === "at") subject = value;
  }
  if (view.show) view.show(subject);
  else fields.at(0)?.field.closest(".controls")?.dispatchEvent(new Event("input"));
  return missing;
}

/**
 * The address for the fields as they stand.
 * @param {string} section
 * @param {View} view
 */
export function fieldsAddress(section, view) {
  const changed = keyedFields(view).filter(({ field, key }) =>
    (field instanceof HTMLSelectElement && key !== "at" ? field.selectedIndex > 0 : field.value !== ""));
  const query = String(new URLSearchParams(changed.map(({ field, key }) => [key, field.value])));
  return `#${section}${query && "?"}${query}`;
}
