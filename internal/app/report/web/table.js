// Every trial, a page at a time.

const ROWS = 25, PRINTED_ROWS = 1000, TEXT_COLUMNS = 4;

function tableView(page) {
  const {history, belief, choices} = page;
  if (history.trials.length === 0) return [];
  const onFront = new Set(belief?.front?.map(trial => trial.number));
  const results = history.results.map((name, i) => ({name, value: trial => trial.results[i]}));
  const texts = d3.sort(new Set(history.trials.flatMap(trial => Object.keys(trial.text ?? {})))).slice(0, TEXT_COLUMNS);
  const columns = [
    {name: "trial", value: trial => trial.number},
    {name: "state", value: stateOf},
    belief?.front && {name: "front", value: trial => onFront.has(trial.number) ? "◆" : null},
    belief?.feasible && {name: "feasible", value: trial => belief.feasible[trial.number], format: percent},
    {name: "suspect", value: trial => belief?.suspect?.filter(({number}) => number === trial.number).map(({result}) => result).join(", ") || null},
    ...results.slice(0, history.modeled),
    ...history.parameters.map(({name}, i) => ({name, value: trial => trial.params[i]})),
    {name: "reason", value: trial => trial.reason, className: "prose"},
    {name: "policy", value: trial => trial.policy},
    ...results.slice(history.modeled),
    ...texts.map(name => ({name, value: trial => Object.hasOwn(trial.text ?? {}, name) ? shortened(trial.text[name], 300) : null, className: "prose"})),
  ].filter(column => column && history.trials.some(trial => column.value(trial) != null));
  for (const column of columns) {
    column.className ??= history.trials.some(trial => typeof column.value(trial) === "number") ? "number" : "";
  }
  const by = Math.min(choices.sortBy, columns.length - 1), {value} = columns[by];
  const order = choices.descending ? d3.descending : d3.ascending;
  const sorted = d3.sort(history.trials, (a, b) => (value(a) == null) - (value(b) == null) || order(value(a), value(b)) || 0);
  const first = choices.printing ? 0 : Math.min(choices.firstRow, sorted.length - 1);
  const shown = sorted.slice(first, first + (choices.printing ? PRINTED_ROWS : ROWS));
  const header = ({name, className}, i) => el("th", {className, scope: "col", ariaSort: i === by ? (choices.descending ? "descending" : "ascending") : null},
    el("button", {name: `sort ${name}`, onclick: () => page.choose({sortBy: i, descending: i === by && !choices.descending, firstRow: 0}, "trials")},
      name, i === by && (choices.descending ? " ↓" : " ↑")));
  const row = trial => {
    const chosen = trial.number === belief?.best?.number;
    return el("tr", {className: chosen ? "chosen" : ""}, columns.map(({value, format = brief, className}, i) =>
      el("td", {className, title: className === "number" ? setting(value(trial)) : ""}, i === 0 && chosen && "★ ", value(trial) != null && format(value(trial)), i === 0 && page.rowAction?.(trial))));
  };
  const turn = (label, firstRow) =>
    el("button", {name: label, disabled: firstRow < 0 || firstRow >= sorted.length, onclick: () => page.choose({firstRow}, "trials")}, label);
  return [
    heading("Trials"),
    el("div", {className: "scroll"}, el("table", {}, el("thead", {}, el("tr", {}, columns.map(header))), el("tbody", {}, shown.map(row)))),
    sorted.length > ROWS && el("div", {className: "controls"}, turn("Previous", first - ROWS), turn("Next", first + ROWS),
      `${first + 1} to ${first + shown.length} of ${sorted.length.toLocaleString("en")}`),
  ];
}
