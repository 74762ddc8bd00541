// The top of the page: what to use, what to expect of it, and whether to go on.

function headerView({history, belief}) {
  const aim = ({name, maximize, match}) => match != null ? `bring ${name} to ${match}` : `${maximize ? "maximise" : "minimise"} ${name}`;
  const limits = history.constraints?.length ? `, with ${history.constraints.join(" and ")}` : "";
  const over = history.average ? `, by the ${averageName(history)} over the workloads` : "";
  const counts = d3.rollups(history.trials, trials => trials.length, trial => isConfirmation(trial) ? "to confirm the gain" : stateOf(trial));
  const total = counted(history.trials.length, "trial"), states = counts.map(([state, count]) => `${count.toLocaleString("en")} ${state}`).join(", ");
  const census = counts.length > 1 ? ` ${total}: ${states}.` : counts.map(([state, count]) => ` ${total}, ${count > 1 ? "all " : ""}${state}.`).join("");
  return [
    el("h1", {}, history.name),
    paragraph(`To ${history.objectives.map(aim).join(" and ")}${over}${limits}.${census}`, "soft"),
    history.derived && paragraph(`Derived: ${history.derived.map(({name, text}) => `${name} = ${text}`).join("; ")}.`, "soft"),
    [...history.warnings ?? [], ...belief?.notes ?? []].map(warning => paragraph(warning, "notice")),
  ];
}

function answerView({history, belief, behind}) {
  if (!belief) return [heading("Recommended settings"), paragraph("Fitting the model…", "soft")];
  const updating = behind && el("small", {className: "soft"}, " updating…");
  if (!belief.best) return [heading([belief.absence.verdict, updating]), paragraph(belief.absence.reason), failureReasons(history)];
  const {best, gain} = belief, {name, maximize, match} = history.objectives[0];
  const direction = match != null ? `nearer to ${match}` : `${maximize ? "higher" : "lower"} ${name}`;
  const settings = history.parameters.flatMap(({name, role}, i) => best.params[i] == null || role === "context" ? [] :
    el("tr", {}, el("th", {scope: "row"}, name), el("td", {}, setting(best.params[i]))));
  const context = withRole(history, "context").map(i => `${history.parameters[i].name} = ${setting(best.params[i])}`).join(", ");
  const source = best.number < 0 ? "Predicted, not yet tried" : history.average ? "For all the workloads" : `Trial ${best.number}`;
  // Until two results differ, the model has no scale for an interval.
  const readings = history.objectives.map(({name}, i) => [el("h3", {}, `Measured ${name}`), paragraph(brief(best.results[i]), "figure")]);
  const expectations = belief.untested && best.number >= 0 ? readings : best.predicted.map((estimate, i) => !estimate || belief.derived?.[history.results[i]] != null ? [] : [
    el("h3", {}, `Predicted ${history.results[i]}`),
    el("p", {}, el("span", {className: i < history.objectives.length ? "figure" : "verdict"}, central(estimate)),
      best.results[i] != null && el("span", {className: "soft"}, ` (measured ${resolved(best.results[i], estimate.upper - estimate.lower)})`),
      el("br", {}), el("span", {className: "soft"}, `95% interval ${interval(estimate)}`)),
  ]);
  return [
    heading(["Recommended settings", updating], history.objectives.length > 1 && "Of the trials on the Pareto front, this one balances the objectives."),
    el("div", {className: "grid"},
      el("div", {}, el("h3", {}, source), context && paragraph(`For ${context}.`), el("table", {className: "settings"}, settings),
        Object.entries(best.text ?? {}).map(([name, text]) => paragraph(`${name}: ${shortened(text, 300)}`, "soft"))),
      el("div", {}, expectations,
        Object.entries(belief.derived ?? {}).map(([name, value]) => [el("h3", {}, `Derived ${name}`), paragraph(brief(value), "verdict")]),
        belief.unmeasured && paragraph(belief.unmeasured, "notice"),
        best.feasible != null && paragraph(`${percent(best.feasible)} likely to meet the measured constraints.`),
        gain && [
          el("h3", {}, `${gain.measured ? "Measured" : "Predicted"} gain on the baseline`),
          el("p", {}, el("span", {className: "figure"}, central(gain)), el("span", {className: "soft"}, " " + direction, el("br", {}),
            `95% interval ${interval(gain)}${gain.lower > 0 ? "" : ", so it may be no better"}`)),
        ]),
      el("div", {}, judgement("Are more trials worthwhile?", belief.advice), judgement("Can the model be trusted?", belief.trust))),
  ];
}

const judgement = (question, {verdict, reason}) => [el("h3", {}, question), paragraph(verdict, "verdict"), paragraph(reason)];

function failureReasons(history) {
  const reasons = d3.rollups(history.trials.filter(trial => trial.state === "failed"), trials => trials.length, trial => trial.reason);
  return d3.sort(reasons, ([, count]) => -count).slice(0, 5)
    .map(([reason, count]) => paragraph(`${counted(count, "trial")}: ${reason || "no reason was given"}`, "notice"));
}
