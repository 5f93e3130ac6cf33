// The few controls that `<murmur-flock>` can show.

/**
 * A slider if it has a range, a menu if it has choices, and otherwise a box to type in.
 * @typedef {object} Control
 * @property {string} label
 * @property {string[]} keys
 * @property {[number, number] | null} range
 * @property {boolean} isWhole
 * @property {number | string | null} value
 * @property {{ label: string, set: Changes }[]} choices
 * @property {number | null} chosen
 */
/** @typedef {Record<string, unknown>} Changes */

/** @param {Control} control @returns {[HTMLElement, () => Changes, (latest: Control) => void]} */
function inputFor({ keys, range, isWhole, choices }) {
  if (choices.length > 0) {
    const menu = document.createElement("select");
    menu.append(...choices.map(({ label }) => new Option(label)));
    return [menu, () => choices[menu.selectedIndex].set, ({ chosen }) => (menu.selectedIndex = chosen ?? -1)];
  }
  const input = document.createElement("input");
  if (range) {
    Object.assign(input, { type: "range", min: range[0], max: range[1], step: isWhole ? 1 : (range[1] - range[0]) / 200 });
  }
  const changes = () => Object.fromEntries(keys.map((key) => [key, range ? input.valueAsNumber : input.value]));
  return [input, changes, ({ value }) => (input.value = String(value))];
}

/**
 * @param {Control[]} all
 * @param {string} wanted labels between commas, or none for all
 * @param {(changes: Changes) => Promise<Control[]>} apply gives all of them as they are afterwards
 */
export function rowsFor(all, wanted, apply) {
  const find = (/** @type {string} */ label) => {
    const control = all.find((own) => own.label.toLowerCase() === label.trim().toLowerCase());
    if (control) return control;
    throw new Error(`controls: there is no \`${label.trim()}\`; expected ${all.map((own) => own.label).join(", ")}`);
  };
  const rows = (wanted.trim() === "" ? all : wanted.split(",").map(find)).map((control) => {
    const [input, changes, show] = inputFor(control);
    show(control);
    // Of a drag that outruns the flock, only the latest value is applied.
    let [isApplying, isStale] = [false, false];
    input.oninput = async () => {
      isStale = true;
      if (isApplying) return;
      for (isApplying = true; isStale; ) {
        isStale = false;
        // A choice may move the sliders, and a slider may undo a choice.
        for (const latest of await apply(changes())) {
          if (latest.label !== control.label) rows.find(({ label }) => label === latest.label)?.show(latest);
        }
      }
      isApplying = false;
    };
    const element = document.createElement("label");
    element.append(control.label, input);
    return { label: control.label, element, show };
  });
  return rows.map(({ element }) => element);
}
