// The top of the page: what to use, what to expect of it, and whether to go on.

function headerView({history, belief}) {
  const aim = ({name, maximize, match, explore}) => explore ? `learn ${name} everywhere` : match != null ? `bring ${name} to ${match}` : `${maximize ? "maximise" : "minimise"} ${name}`;
  const limits = history.constraints?.length ? `, with ${history.constraints.join(" and ")}` : "";
  const over = history.average ? `, by the ${averageName(history)} over the workloads` : "";
  const counts = d3.rollups(history.trials, trials => trials.length, trial => isConfirmation(trial) ? "to confirm the gain" : stateOf(trial));
  const total = counted(history.trials.length, "trial"), states = counts.map(([state, count]) => `${count.toLocaleString("en")} ${state}`).join(", ");
  const census = counts.length > 1 ? ` ${total}: ${states}.` : counts.map(([state, count]) => ` ${total}, ${count > 1 ? "all " : ""}${state}.`).join("");
  return [
    el("h1", {}, history.name),
    paragraph(`To ${history.objectives.map(aim).join(" and ")}${over}${limits}.${census}`, "soft"),
    history.derived && paragraph(`Derived: ${history.derived.map(({name, text}) => `${name} = ${text}`).join("; ")}.`, "soft"),
    [...history.warnings ?? [], ...belief?.findings?.map(finding => `${finding}.`) ?? [], ...belief?.notes ?? []].map(warning => paragraph(warning, "notice")),
  ];
}

function answerView({history, belief, behind}) {
  if (!belief) return [heading("Recommended settings"), paragraph("Fitting the model…", "soft")];
  const updating = behind && el("small", {className: "soft"}, " updating…");
  if (!belief.best) return [heading([belief.absence.verdict, updating]), paragraph(belief.absence.reason), failures(history).length > 0 && !belief.trusts && failureReasons(history)];
  const {best} = belief;
  const context = withRole(history, "context").map(i => `${history.parameters[i].name} = ${setting(best.params[i])}`).join(", ");
  const notes = Object.entries(best.text ?? {}).filter(([name]) => !history.results.includes(name));
  return [
    heading([history.objectives[0].explore ? "Highest among the settings explored" : "Recommended settings", updating], history.objectives.length > 1 && "Of the trials on the Pareto front, this one balances the objectives."),
    el("div", {className: "grid"},
      el("div", {}, el("h3", {}, provenance(history, best)), context && paragraph(`For ${context}.`), settingsTable(history, best),
        notes.map(([name, text]) => paragraph(`${name}: ${shortened(text, 300)}`, "soft"))),
      el("div", {}, best.predicted.map((_, result) => belief.derived?.[history.results[result]] == null && expectation(history, belief, best, result)),
        Object.entries(belief.derived ?? {}).map(([name, value]) => [el("h3", {}, `Derived ${name}`), paragraph(rounded(value), "verdict")]),
        belief.unmeasured && paragraph(belief.unmeasured, "notice"),
        best.feasible != null && paragraph(`${percent(best.feasible)} likely to meet the measured constraints.`),
        belief.comparison && el("div", {id: "gain"}, el("h3", {}, "Against the baseline"), belief.comparison.map(judgement))),
      el("div", {}, el("h3", {}, "Are more trials worthwhile?"), judgement(belief.advice), el("h3", {}, "Can the model be trusted?"),
        history.modeled === 1 ? judgement(belief.trust) : belief.trusts.map(({verdict, exact}, result) =>
          !exact && el("p", {}, `For ${history.results[result]}: `, el("span", {className: "verdict"}, verdict))))),
  ];
}

const judgement = ({verdict, reason}) => [paragraph(verdict, "verdict"), paragraph(reason)];
const provenance = (history, {number}) => number < 0 ? "Predicted, not yet tried" : history.average ? "For all the workloads" : `Trial ${number}`;

function settingsTable(history, {params}) {
  return el("table", {className: "settings"}, history.parameters.map(({name, role}, i) => params[i] != null && role !== "context" &&
    el("tr", {}, el("th", {scope: "row"}, name), el("td", {}, setting(params[i])))));
}

// expectation says what some settings will give. Only a model that has earned trust gets large type.
function expectation(history, belief, point, result) {
  const name = history.results[result], estimate = point.predicted[result], soft = text => el("span", {className: "soft"}, text);
  const read = point.results?.[result] != null && reading(history, point, result);
  if (!estimate) return [];
  if (!isEarned(belief, result)) {
    return [
      el("h3", {}, read ? `Measured ${name}` : name), read && paragraph(read, "verdict"),
      paragraph(belief.untested ? "" : `The model’s guess, not to be relied on: ${withInterval(estimate)}.`, "soft guess"),
    ];
  }
  return [
    el("h3", {}, `Predicted ${name}`),
    el("p", {}, el("span", {className: result < history.objectives.length ? "figure" : "verdict"}, central(estimate)), read && soft(` (measured ${read})`),
      el("br", {}), soft(`95% interval ${interval(estimate)}`),
      estimate.noise_sd > 0 && [el("br", {}), soft(`One new measurement: ${between(estimate, ...scatterOf(estimate))}`)]),
  ];
}
