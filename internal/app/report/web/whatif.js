// Settings by hand, and what the model predicts of them.

const SLIDER_STOPS = 1000;

function whatIfView(page) {
  const {history, belief, choices} = page, whatIf = belief?.what_if;
  if (!whatIf || history.objectives.every((_, result) => isWithheld(page, result))) return [];
  // A model that cannot be carried in the page leaves its slices, along which one parameter moves at a time.
  const slices = new Map(belief.slices?.filter(slice => slice.through === belief.through).map(slice => [slice.parameter, slice.points]));
  const stopsOf = k => slices.get(k)?.map(point => point.value) ?? [];
  const inputs = whatIf.inputs.map((input, k) => whatIf.models ? input : {start: input.start, values: stopsOf(k)});
  const offered = d3.range(inputs.length).filter(k => (inputs[k].values?.length ?? 2) > 1), name = k => history.parameters[k].name;
  if (offered.length === 0) return [];
  const valuesNow = () => inputs.map((input, k) => {
    const value = choices.whatIf.get(name(k));
    return (input.values ? input.values.includes(value) : typeof value === "number") ? value : input.start;
  });
  const output = el("div", {className: "outcome", ariaLive: "polite"}), controls = new Map(offered.map(k => [k, settingControl(name(k), inputs[k], value => {
    if (!whatIf.models) choices.whatIf.clear();
    choices.whatIf.set(name(k), value);
    update();
  })]));
  let turn = 0;
  async function update() {
    const values = valuesNow(), inactive = inactiveAt(whatIf, values), moved = offered.find(k => values[k] !== inputs[k].start), mine = ++turn;
    controls.forEach((control, k) => control.show(values[k], inactive.includes(k)));
    const unreadable = offered.find(k => Number.isNaN(values[k]) && !inactive.includes(k));
    if (unreadable != null) return output.replaceChildren(paragraph(`Type a number for ${name(unreadable)}${inputs[unreadable].log ? ", above 0" : ""}.`, "notice"));
    let predicted = whatIf.start;
    if (moved != null && whatIf.models) {
      output.replaceChildren(paragraph("Working…", "soft"));
      predicted = await predictAt(whatIf, values);
    } else if (moved != null) {
      predicted = slices.get(moved).find(point => point.value === values[moved]).predicted;
    }
    const beyond = offered.filter(k => !inputs[k].values && !inactive.includes(k) && (values[k] < inputs[k].min || values[k] > inputs[k].max));
    if (mine === turn) output.replaceChildren(el("div", {}, predicted.map((_, result) => expectation(history, belief, {predicted}, result)),
      moved != null && predicted.some((estimate, result) => !estimate && whatIf.start[result]) && paragraph("lode predict gives the other results too.", "soft"),
      beyond.length > 0 && paragraph(`Outside the study’s range: ${beyond.map(name).join(", ")}.`, "notice")));
  }
  update();
  const unchecked = [history.restricted && "whether the constraints on parameters allow them", failures(history).length > 0 && "whether the trial would fail"].filter(Boolean);
  return [
    heading("What if", (whatIf.models ? "Set the parameters, and read what lode predict would say." : "Move one parameter at a time. For any other settings of this study, use lode predict.") +
      (unchecked.length > 0 ? ` It does not say ${unchecked.join(", or ")}.` : "")),
    el("div", {className: "whatif"}, el("div", {}, [...controls.values()],
      el("div", {className: "controls"}, el("button", {name: "what if reset", onclick: () => page.choose({whatIf: new Map()}, "whatif")}, "Start again"))), output),
  ];
}

// settingControl is a menu, or a slider with a field. It tells change of each value, which is NaN for text that is no number.
function settingControl(name, input, change) {
  const label = el("span", {}, name), properties = {name: `what if ${name}`, ariaLabel: name};
  if (input.values) {
    const select = el("select", {...properties, onchange: () => change(input.values[select.selectedIndex])}, input.values.map(value => el("option", {}, brief(value))));
    const show = (value, inactive) => Object.assign(select, {selectedIndex: input.values.indexOf(value), disabled: inactive});
    return Object.assign(el("div", {className: "setting"}, label, select), {show});
  }
  const along = rangeOf(input), {min, max, step} = input, steps = step && Math.floor((max - min) / step + 1e-9);
  const stops = step && !input.log ? Math.min(steps, SLIDER_STOPS) : SLIDER_STOPS;
  const snapped = value => {
    if (step) return +(min + step * Math.min(Math.round((value - min) / step), steps)).toPrecision(15);
    const digits = input.log ? 4 : 4 + Math.ceil(Math.log10(Math.abs(value) / (max - min)));
    return Math.min(Math.max(digits < 1 ? 0 : +value.toPrecision(Math.min(digits, 15)), min), max);
  };
  const slider = el("input", {type: "range", min: 0, max: stops, name: `slide ${name}`, ariaLabel: name, oninput: () => change(snapped(along.invert(slider.value / stops)))});
  const typed = () => input.log && !(typedNumber(field.value) > 0) ? NaN : typedNumber(field.value);
  const field = el("input", {...properties, autocomplete: "off", oninput: () => change(typed())});
  const show = (value, inactive) => {
    if (!Object.is(typed(), value)) field.value = Number.isNaN(value) ? "" : value;
    if (document.activeElement !== slider) slider.value = stops * along(value);
    slider.ariaValueText = field.value;
    field.ariaInvalid = String(Number.isNaN(value));
    slider.disabled = field.disabled = inactive;
  };
  return Object.assign(el("div", {className: "setting"}, label, slider, field), {show});
}
