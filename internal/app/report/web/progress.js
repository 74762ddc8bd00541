// What was measured: the best result so far, and the Pareto front.

// judged returns the page with the trials that stand for settings. With workloads, those are the averages of the ones that have run on all.
function judged({history, belief}) {
  return {belief, history: history.settings ? {...history, trials: [...history.settings, ...failures(history)]} : history};
}

function progressView(whole) {
  const page = judged(whole), {history, belief} = page;
  if (measured(history, 0).length === 0) return [];
  const searched = history.trials.filter(trial => !isConfirmation(trial)), hasState = state => searched.some(trial => trial.state === state);
  const timed = searched.filter(trial => trial.seconds != null), longest = d3.max(timed, trial => trial.seconds);
  const [unit, seconds] = [["days", 86400], ["hours", 3600], ["minutes", 60]].find(([, size]) => longest > 3 * size) ?? ["seconds", 1];
  return [
    heading("Progress", history.average && `The ${averageName(history)} of each setting that has run on every workload, at its last trial.`),
    key(["soft", "●", "result"], ["model", "━", withRole(history, "context").length > 0 ? "best so far, in any context" : "best so far"], belief?.best?.number >= 0 && STAR_KEY,
      belief?.feasible && ["soft", "○", "probably infeasible"], hasState("failed") && FAILURE_KEY, hasState("pruned") && ["soft", "+", "pruned"], belief?.suspect && SUSPECT_KEY),
    history.objectives.map((_, result) => el("div", {className: "grid"},
      progressChart(page, result, d3.sort(searched, trial => trial.number), trial => trial.number, "trial"),
      timed.length > 1 && longest > 0 &&
        progressChart(page, result, d3.sort(timed, trial => trial.seconds), trial => trial.seconds / seconds, `${unit} ${history.clock}`))),
  ];
}

function progressChart({history, belief}, result, trials, x, label) {
  const {name, maximize, match} = history.objectives[result];
  const y = trial => trial.results[result];
  const loss = trial => match != null ? Math.abs(y(trial) - match) : maximize ? -y(trial) : y(trial);
  const complete = trials.filter(trial => hasResult(trial, result));
  if (complete.length === 0) return null;
  const isSuspect = trial => !history.settings && suspectOf(history, belief, trial, result);
  const feasible = complete.filter(trial => isFeasible(belief, trial) && !isSuspect(trial));
  let leader;
  const contenders = feasible.filter(trial => !trial.outside);
  const leaders = contenders.map(trial => leader = leader && loss(leader) <= loss(trial) ? leader : trial);
  const scale = resultScale(d3.extent([...usualRange(measured(history, result).filter(trial => !isSuspect(trial)).map(y)), leader && y(leader), match]));
  const beyond = trial => y(trial) < scale.domain[0] || y(trial) > scale.domain[1];
  const ended = (state, symbol, stroke) =>
    Plot.dot(trials.filter(trial => trial.state === state), {x, frameAnchor: "top", dy: -10, symbol, r: trials.length > 1000 ? 2 : 3.5, strokeWidth: trials.length > 1000 ? 0.7 : 1.5, stroke});
  const remark = [scaleRemark(scale), feasible.some(beyond) && "▲ is off the scale"].filter(Boolean).join("; ");
  const last = d3.max(trials, x);
  return chart(name, remark, width => ({
    marginTop: 22, marginLeft: roomFor(scale), y: scale,
    x: titled({domain: [0, last || 1], inset: 8, tickFormat: ",~f", ticks: d3.ticks(0, last || 1, width / 90).filter(tick => label !== "trial" || Number.isInteger(tick))}, label),
    symbol: {type: "identity"},
    marks: [
      match != null && Plot.ruleY([match], {stroke: SOFT, strokeDasharray: "4 3"}),
      Plot.dot(feasible, {x, y, fill: SOFT, symbol: trial => beyond(trial) ? "triangle" : "circle", ...crowd(complete.length)}),
      Plot.dot(complete.filter(trial => !isFeasible(belief, trial)), {x, y, stroke: SOFT, strokeWidth: 1, ...crowd(complete.length)}),
      Plot.line(contenders, {x, y: (_, i) => y(leaders[i]), curve: "step-after", stroke: MODEL, strokeWidth: 2}),
      suspectMarks(complete.filter(isSuspect), {x, y: trial => Math.max(y(trial), scale.domain[0])}),
      ended("failed", "times", MARK), ended("pruned", "plus", SOFT),
      star(complete.filter(trial => trial.number === belief?.best?.number), {x, y}),
      tips(history, complete, {x, y}),
    ].filter(Boolean),
  }));
}

// tradeOffView sets each objective against the others, and against the results that are constrained.
function tradeOffView(whole) {
  const page = judged(whole), {history, belief} = page, objectives = history.objectives.length;
  if (!belief || history.modeled < 2 || measured(history, 0).length === 0) return [];
  const pairs = d3.cross(d3.range(objectives), d3.range(history.modeled)).filter(([a, b]) => a < b && (b < objectives || a === 0));
  const complete = measured(history, 0), feasible = complete.filter(trial => isFeasible(belief, trial));
  return [
    heading(objectives > 1 ? "Pareto front" : belief.feasible ? "Feasibility" : "Cost", [
      belief.front && `The front has ${counted(belief.front.length, "trial")}: by the model, doing better in one objective means doing worse in another.`,
      belief.feasible && `${feasible.length} of ${counted(complete.length, "result")} probably meet the measured constraints.`,
    ].filter(Boolean).join(" ")),
    key(["soft", "●", "result"], belief.feasible && ["soft", "○", "probably infeasible"],
      history.limits && ["mark", "╌", "limit"], belief.front && ["model", "◆", "front, as predicted, with 95% intervals"], belief.best && STAR_KEY),
    el("div", {className: "grid"}, pairs.map(([a, b]) => tradeOffChart(page, a, b))),
  ];
}

function tradeOffChart({history, belief}, a, b) {
  const trials = measured(history, a).filter(trial => trial.results[b] != null), front = belief.front ?? [];
  if (trials.length === 0) return null;
  const read = {x: trial => trial.results[a], y: trial => trial.results[b]};
  const predicted = {x: trial => trial.predicted[a].mean, y: trial => trial.predicted[b].mean};
  const limitsOf = result => history.limits?.filter(limit => limit.result === result).map(limit => limit.value) ?? [];
  const scaleOf = (axis, result) => resultScale(d3.extent([...usualRange(trials.map(read[axis])), ...front.map(predicted[axis]), ...limitsOf(result)]));
  const x = scaleOf("x", a), y = scaleOf("y", b), limit = {stroke: MARK, strokeDasharray: "5 3"};
  const better = i => i >= history.objectives.length || history.objectives[i].match != null ? "" : history.objectives[i].maximize ? "higher is better" : "lower is better";
  const remark = (i, scale) => [better(i), scaleRemark(scale)].filter(Boolean).join(", ");
  return chart(history.results[b], remark(b, y), () => ({
    height: 320, marginLeft: roomFor(y), y, x: titled(x, history.results[a] + (remark(a, x) && ` (${remark(a, x)})`)),
    marks: [
      Plot.ruleX(limitsOf(a), limit), Plot.ruleY(limitsOf(b), limit),
      Plot.dot(trials.filter(trial => isFeasible(belief, trial)), {...read, fill: SOFT, ...crowd(trials.length)}),
      Plot.dot(trials.filter(trial => !isFeasible(belief, trial)), {...read, stroke: SOFT, strokeWidth: 1, ...crowd(trials.length)}),
      Plot.ruleX(front, {x: predicted.x, y1: trial => trial.predicted[b].lower, y2: trial => trial.predicted[b].upper, stroke: MODEL, opacity: 0.5}),
      Plot.ruleY(front, {y: predicted.y, x1: trial => trial.predicted[a].lower, x2: trial => trial.predicted[a].upper, stroke: MODEL, opacity: 0.5}),
      Plot.dot(front, {...predicted, symbol: "diamond2", r: 4.5, fill: MODEL}),
      star(belief.best ? [belief.best] : [], predicted),
      tips(history, trials, read),
    ],
  }));
}
