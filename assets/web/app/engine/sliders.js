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

/** @param {Control} control @returns {[HTMLInputElement | HTMLSelectElement, () => Changes]} */
function inputFor({ keys, range, isWhole, value, choices, chosen }) {
  if (choices.length > 0) {
    const menu = document.createElement("select");
    menu.append(...choices.map(({ label }) => new Option(label)));
    menu.selectedIndex = chosen ?? -1;
    return [menu, () => choices[menu.selectedIndex].set];
  }
  const input = document.createElement("input");
  const step = isWhole || !range ? 1 : (range[1] - range[0]) / 200;
  Object.assign(input, range ? { type: "range", min: range[0], max: range[1], step } : {}, { value });
  return [input, () => Object.fromEntries(keys.map((key) => [key, range ? input.valueAsNumber : input.value]))];
}

/**
 * @param {Control[]} all
 * @param {string} wanted labels between commas, or none for all
 * @param {(changes: Changes) => Promise<void>} apply
 */
export function rowsFor(all, wanted, apply) {
  const find = (/** @type {string} */ label) => {
    const control = all.find((own) => own.label.toLowerCase() === label.trim().toLowerCase());
    if (control) return control;
    throw new Error(`controls: there is no \`${label.trim()}\`; expected ${all.map((own) => own.label).join(", ")}`);
  };
  return (wanted.trim() === "" ? all : wanted.split(",").map(find)).map((control) => {
    const [input, changes] = inputFor(control);
    // Of a drag that outruns the flock, only the latest value is applied.
    let [isApplying, isStale] = [false, false];
    input.oninput = async () => {
      isStale = true;
      if (isApplying) return;
      for (isApplying = true; isStale; await apply(changes())) isStale = false;
      isApplying = false;
    };
    const row = document.createElement("label");
    row.append(control.label, input);
    return row;
  });
}
