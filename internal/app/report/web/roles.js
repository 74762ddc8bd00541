// What the search does not choose freely: the workloads and the context.

const withRole = (history, role) => history.parameters.flatMap((parameter, i) => parameter.role === role ? [i] : []);
const averageName = ({average}) => average === "worst" ? "worst" : `${average} mean`;

// asIn names the point that a view passes through.
const asIn = (history, belief, number) => number === belief.best?.number && (number < 0 || history.average) ? "as recommended" : `as in trial ${number}`;

function plainTable(header, rows) {
  return el("div", {className: "scroll"}, el("table", {},
    el("thead", {}, el("tr", {}, header.filter(Boolean).map(name => el("th", {scope: "col"}, name)))),
    el("tbody", {}, rows.map(cells => el("tr", {}, cells.filter(cell => cell !== false).map(cell => el("td", {}, cell)))))));
}

const withInterval = estimate => !estimate ? "" : estimate.upper > estimate.lower ? `${central(estimate)} (${interval(estimate)})` : brief(estimate.mean);

function workloadsView(page) {
  const {history, belief} = page;
  if (!belief?.workloads) return [];
  const results = history.results.slice(0, history.modeled), confirmed = belief.workloads.some(on => on.gain);
  const worse = belief.workloads.filter(on => on.gain?.upper < 0).map(on => setting(on.workload));
  return [
    heading("On each workload", "What the recommended settings are predicted to give, with 95% intervals. The search runs most often the workloads that tell it the most."),
    results.map((_, result) => guessNotice(page, result)),
    worse.length > 0 && paragraph(`The recommended settings are worse than the baseline on: ${worse.join(", ")}.`, "notice"),
    plainTable([history.parameters[withRole(history, "workload")[0]].name, ...results, confirmed && "measured gain on the baseline", "results, with any settings"],
      belief.workloads.map(on => [setting(on.workload), ...on.predicted.map(withInterval), confirmed && withInterval(on.gain), String(on.runs)])),
  ];
}

function contextView(page) {
  const {history, belief} = page;
  if (!belief?.contexts) return [];
  const chosen = withRole(history, undefined), objectives = history.objectives.map(({name}) => `predicted ${name}`);
  return [
    heading("In other contexts", "The settings that would be recommended, and what they are predicted to give, with 95% intervals."),
    objectives.map((_, result) => guessNotice(page, result)),
    belief.contexts.map(({parameter, best}) => plainTable([...[parameter, ...chosen].map(i => history.parameters[i].name), ...objectives],
      best.map(row => [...[parameter, ...chosen].map(i => brief(row.params[i])),
        ...objectives.map((_, i) => withInterval(row.predicted[i]))]))),
  ];
}
