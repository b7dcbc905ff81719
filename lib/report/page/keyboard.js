/**
 * Makes many controls one stop of the Tab key. Left and right move to the next control, up and down to the next row.
 * @param {HTMLElement} container
 * @param {string} selector The controls.
 * @param {string} rowSelector
 */
export function oneTabStop(container, selector, rowSelector) {
  const itemsIn = (/** @type {Element} */ parent) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
  const items = itemsIn(container);
  let entry = items.find((item) => item.hasAttribute("aria-current")) ?? items.at(0);
  for (const item of items) item.tabIndex = item === entry ? 0 : -1;

  /** @type {(from: HTMLElement, step: number) => HTMLElement | undefined} */
  const inNextRow = (from, step) => {
    const rows = [...container.querySelectorAll(rowSelector)].map(itemsIn).filter((row) => row.length > 0);
    const at = rows.findIndex((row) => row.includes(from));
    const next = rows[at + step];
    return next?.[Math.min(rows[at].indexOf(from), next.length - 1)];
  };
  container.addEventListener("focusin", ({ target }) => {
    const item = items.find((each) => each === target);
    if (!item || !entry) return;
    entry.tabIndex = -1;
    entry = item;
    entry.tabIndex = 0;
  });
  container.addEventListener("keydown", (event) => {
    const from = entry;
    if (!from || event.target !== from || event.altKey || event.ctrlKey || event.metaKey) return;
    const move = {
      ArrowLeft: () => items[items.indexOf(from) - 1],
      ArrowRight: () => items[items.indexOf(from) + 1],
      ArrowUp: () => inNextRow(from, -1),
      ArrowDown: () => inNextRow(from, 1),
      Home: () => items.at(0),
      End: () => items.at(-1),
    }[event.key];
    if (!move) return;
    event.preventDefault();
    move()?.focus();
  });
  return container;
}
