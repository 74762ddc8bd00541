// Every trial, a page at a time.

const ROWS = 25, PRINTED_ROWS = 1000, TEXT_COLUMNS = 4;
// In print, a row has room for this many letters, and a longer cell than WRAPPED is wrapped.
const PRINTED_LETTERS = 112, WRAPPED = 24;

function tableColumns({history, belief}) {
  const onFront = new Set(belief?.front?.map(trial => trial.number));
  const results = history.results.map((name, i) => ({name, value: trial => trial.results[i], format: (_, trial) => reading(history, trial, i)}));
  const texts = d3.sort(new Set(history.trials.flatMap(trial => Object.keys(trial.text ?? {})))).filter(name => !history.results.includes(name)).slice(0, TEXT_COLUMNS);
  const columns = [
    {name: "trial", value: trial => trial.number},
    {name: "state", value: stateOf},
    belief?.front && {name: "front", value: trial => onFront.has(trial.number) ? "◆" : null},
    belief?.feasible && {name: "feasible", value: trial => belief.feasible[trial.number], format: chance => percent(chance)},
    belief?.suspect && {name: "suspect", value: trial => belief.suspect.filter(({number}) => number === trial.number).map(({result}) => result).join(", ") || null},
    ...results.slice(0, history.modeled),
    ...history.parameters.map(({name}, i) => ({name, value: trial => trial.params[i]})),
    {name: "reason", value: trial => trial.reason, className: "prose"},
    {name: "policy", value: trial => trial.policy},
    ...results.slice(history.modeled),
    ...texts.map(name => ({name, value: trial => own(trial.text, name), format: text => shortened(text, 300), className: "prose"})),
  ].filter(column => column && history.trials.some(trial => column.value(trial) != null));
  return columns.map(({name, value, format = brief, className}) => ({
    name, value, text: trial => value(trial) == null ? "" : format(value(trial), trial),
    className: className ?? (history.trials.some(trial => typeof value(trial) === "number") ? "number" : ""),
  }));
}

const COMPARISONS = {"<": order => order < 0, "<=": order => order <= 0, ">": order => order > 0, ">=": order => order >= 0, "=": order => order === 0, "!=": order => order !== 0};

// searchFilter returns a test for a search such as "failed; x < 0.3". Each part compares a column with a value, or is text for any cell to hold.
function searchFilter(columns, search) {
  const tests = search.toLowerCase().split(";").map(part => part.trim()).filter(Boolean).map(part => {
    const [, name, sign, wanted] = part.match(/^(.+?)\s*(<=|>=|!=|<|>|=)=?\s*(.*)$/) ?? [], column = columns.find(column => column.name.toLowerCase() === name);
    if (!column) return trial => columns.some(({text}) => text(trial).toLowerCase().includes(part));
    const bound = typedNumber(wanted), order = trial => column.text(trial).toLowerCase() === wanted ? 0 : typeof column.value(trial) === "number" ? column.value(trial) - bound : NaN;
    return trial => wanted === "" || column.value(trial) != null && COMPARISONS[sign](order(trial));
  });
  return trial => tests.every(test => test(trial));
}

function tableView(page) {
  const {history, belief, choices} = page;
  if (history.trials.length === 0) return [];
  const columns = tableColumns(page), by = Math.min(choices.sortBy, columns.length - 1), {value} = columns[by];
  const order = choices.descending ? d3.descending : d3.ascending;
  // A search for a trial's number goes to that trial, whatever the brushes keep.
  const sought = history.trials.find(trial => String(trial.number) === choices.search.trim()), isBrushed = brushFilter(page);
  const kept = sought ? history.trials.filter(trial => trial === sought || isBrushed(trial)) : history.trials.filter(isBrushed).filter(searchFilter(columns, choices.search));
  const sorted = d3.sort(kept, (a, b) => (value(a) == null) - (value(b) == null) || order(value(a), value(b)) || 0);
  const pageOf = place => Math.max(ROWS * Math.floor(place / ROWS), 0), last = pageOf(sorted.length - 1);
  const first = choices.printing ? 0 : Math.min(choices.firstRow ?? pageOf(sorted.indexOf(sought)), last);
  const shown = sorted.slice(first, first + (choices.printing ? PRINTED_ROWS : ROWS));
  const header = column => {
    const i = columns.indexOf(column), label = [column.name, i === by && (choices.descending ? " ↓" : " ↑")];
    const sort = () => page.choose({sortBy: i, descending: i === by && !choices.descending, firstRow: null}, "trials");
    return el("th", {className: column.className, scope: "col", ariaSort: i === by ? (choices.descending ? "descending" : "ascending") : null},
      choices.printing ? label : el("button", {name: `sort ${column.name}`, onclick: sort}, label));
  };
  const row = (trial, group) => {
    const chosen = trial.number === belief?.best?.number;
    return el("tr", {className: [chosen && "chosen", trial === sought && "sought"].filter(Boolean).join(" ")}, group.map(({value, text, className}, i) =>
      el("td", {className: choices.printing && text(trial).length > WRAPPED ? "prose" : className, title: className === "number" ? setting(value(trial)) : ""},
        i === 0 && chosen && "★ ", text(trial), i === 0 && !choices.printing && page.rowAction?.(trial))));
  };
  const table = group => el("div", {className: "scroll"}, el("table", {}, el("thead", {}, el("tr", {}, group.map(header))), el("tbody", {}, shown.map(trial => row(trial, group)))));
  const turn = (label, firstRow) => el("button", {name: label, disabled: firstRow < 0 || firstRow > last || firstRow === first, onclick: () => page.choose({firstRow}, "trials")}, label);
  const filtered = sorted.length < history.trials.length ? ` that match, among ${history.trials.length.toLocaleString("en")}` : "";
  return [
    heading("Trials"),
    el("div", {className: "controls"},
      entry("Find", {name: "find", type: "search", className: "search", value: choices.search, placeholder: "a trial’s number, text, or name < 3"}, search => page.choose({search, firstRow: null}, "trials")),
      clearBrushes(page, "clear"),
      (sorted.length > ROWS || filtered) && el("span", {className: "count"}, sorted.length === 0 ? "No trial matches" : `${first + 1} to ${first + shown.length} of ${sorted.length.toLocaleString("en")}${filtered}`)),
    (choices.printing ? printedGroups(columns, shown) : [columns]).map(table),
    sorted.length > ROWS && el("div", {className: "controls"}, turn("First", 0), turn("Previous", first - ROWS), turn("Next", first + ROWS), turn("Last", last)),
  ];
}

// printedGroups splits the columns into tables that each fit across a page, and each start with the trial's number.
function printedGroups([numbers, ...columns], trials) {
  const letters = ({name, text}) => 2 + Math.min(Math.max(1.15 * name.length, d3.max(trials, trial => text(trial).length) ?? 0), WRAPPED);
  const groups = [];
  let room = 0;
  for (const column of columns) {
    if (letters(column) > room) {
      groups.push([numbers]);
      room = PRINTED_LETTERS - letters(numbers) - 2;
    }
    groups.at(-1).push(column);
    room -= letters(column);
  }
  return groups;
}
