// What was measured: the best result so far.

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
  const {name, match} = history.objectives[result];
  const y = trial => trial.results[result];
  const loss = trial => lossOf(history.objectives[result], y(trial));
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
  const remark = remarks(scaleRemark(scale), feasible.some(beyond) && "▲ is off the scale");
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
