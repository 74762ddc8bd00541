// Each objective against the others and against what is constrained, and the choice of a point on the front.

function tradeOffView(page) {
  const {history, belief} = judged(page), objectives = history.objectives.length;
  if (!belief?.trusts || history.modeled < 2 || measured(history, 0).length === 0) return [];
  const pairs = d3.cross(d3.range(objectives), d3.range(history.modeled)).filter(([a, b]) => a < b && (b < objectives || a === 0));
  const complete = measured(history, 0), feasible = complete.filter(trial => isFeasible(belief, trial)), choice = choiceOnFront(page);
  return [
    heading(objectives > 1 ? "Pareto front" : belief.feasible ? "Feasibility" : "Cost", [
      belief.front && `The front has ${counted(belief.front.length, "trial")}: by the model, doing better in one objective means doing worse in another. Click one, or set limits.`,
      belief.feasible && `${feasible.length} of ${counted(complete.length, "result")} probably meet the measured constraints.`,
    ].filter(Boolean).join(" ")),
    belief.front && history.objectives.map((_, result) => guessNotice(page, result)),
    key(["soft", "●", "result"], belief.feasible && ["soft", "○", "probably infeasible"], (history.limits || choice.limits.length > 0) && ["mark", "╌", "limit"],
      belief.front && ["model", "◆", "front, as predicted, with 95% intervals"], belief.best && STAR_KEY, choice.point && ["mark", "◯", "chosen"]),
    el("div", {className: "grid"}, pairs.map(([a, b]) => tradeOffChart(page, choice, a, b))),
    belief.front && choiceView(page, choice),
  ];
}

// choiceOnFront returns the reader's limits, the points of the front whose predictions keep to them, and the chosen one. That is
// the point picked or else, under limits, the best in the first objective that has none, and otherwise the recommendation.
function choiceOnFront({history: {objectives}, belief, choices}) {
  const limits = objectives.map((objective, result) => ({objective, result, bound: typedNumber(own(choices.limits, objective.name))})).filter(({bound}) => !Number.isNaN(bound));
  const loss = (point, result) => lossOf(objectives[result], point.predicted[result].mean);
  const keeps = point => limits.every(({objective, result, bound}) => loss(point, result) <= (objective.maximize && objective.match == null ? -bound : bound));
  const allowed = belief.front?.filter(keeps) ?? [], free = Math.max(objectives.findIndex((_, i) => !limits.some(({result}) => result === i)), 0);
  const isSame = other => point => JSON.stringify(point.params) === JSON.stringify(other?.params);
  const point = allowed.find(isSame(choices.point)) ?? (limits.length === 0 && allowed.find(isSame(belief.best)) || d3.least(allowed, point => loss(point, free)));
  return {limits, allowed, point};
}

// endsOf returns the values at which a limit cuts its result: two for a distance from a value to match.
const endsOf = ({objective: {match}, bound}) => match == null ? [bound] : [match - bound, match + bound].map(end => +end.toPrecision(12));

function whereFlags(limit) {
  const {name, maximize, match} = limit.objective, spelled = /^[A-Za-z_]\w*$/.test(name) ? name : "`" + name + "`";
  const signs = match != null ? [">=", "<="] : [maximize ? ">=" : "<="];
  return endsOf(limit).map((end, i) => ` --where '${`${spelled} ${signs[i]} ${end}`.replaceAll("'", "'\\''")}'`).join("");
}

function choiceView(page, {limits, allowed, point}) {
  const {history, belief, choices} = page;
  const limitField = ({name, maximize, match}) => {
    const typed = own(choices.limits, name) ?? "";
    return entry(`${name} ${match != null ? `off ${match} by at most` : maximize ? "at least" : "at most"}`,
      {name: `limit ${name}`, value: typed, ariaInvalid: String(typed.trim() !== "" && Number.isNaN(typedNumber(typed)))},
      text => page.choose({limits: {...choices.limits, [name]: text}, point: null}, "front"));
  };
  const title = option => `${provenance(history, option)}: ${history.objectives.map((_, i) => central(option.predicted[i])).join(", ")}`;
  return el("div", {id: "choice"},
    el("div", {className: "controls"}, history.objectives.map(limitField),
      point && chooser("Point", allowed.map(option => [option, title(option)]), point, picked => page.choose({point: picked}, "front"))),
    limits.length > 0 && paragraph(`${allowed.length || "None"} of the ${belief.front.length} on the front ${allowed.length > 1 ? "are" : "is"} predicted to keep to these limits.`, point ? "" : "notice"),
    point && el("div", {className: "grid"},
      el("div", {}, el("h3", {}, provenance(history, point)), settingsTable(history, point)),
      el("div", {className: "side"}, point.predicted.map((_, result) => el("div", {}, expectation(history, belief, point, result))))),
    point?.command && [el("h3", {}, "To run it"), commandLine(point.command)],
    el("h3", {}, limits.length > 0 ? "To list the front within these limits" : "To list the front"),
    commandLine((history.front_command ?? "lode front study.yaml") + limits.map(whereFlags).join("")));
}

function tradeOffChart(page, {limits, allowed, point}, a, b) {
  const {history, belief} = judged(page), trials = measured(history, a).filter(trial => trial.results[b] != null);
  if (trials.length === 0) return null;
  const isPredicted = one => one?.predicted[a] && one.predicted[b], front = belief.front?.filter(isPredicted) ?? [];
  const read = {x: trial => trial.results[a], y: trial => trial.results[b]};
  const predicted = {x: trial => trial.predicted[a].mean, y: trial => trial.predicted[b].mean};
  const studyLimits = result => history.limits?.filter(limit => limit.result === result).map(limit => limit.value) ?? [];
  const limitsOf = result => [...studyLimits(result), ...limits.filter(limit => limit.result === result).flatMap(endsOf)];
  const scaleOf = (axis, result) => resultScale(d3.extent([...usualRange(trials.map(read[axis])), ...front.map(predicted[axis]), ...studyLimits(result)]));
  const x = scaleOf("x", a), y = scaleOf("y", b), limit = {stroke: MARK, strokeDasharray: "5 3"};
  const better = i => i >= history.objectives.length || history.objectives[i].match != null ? "" : history.objectives[i].maximize ? "higher is better" : "lower is better";
  const remark = (i, scale) => remarks(better(i), scaleRemark(scale));
  // A tip belongs where its mark is drawn: at the prediction for a diamond or the star, and at the readings for a dot.
  const starred = [belief.best].filter(isPredicted), spot = (place, title) => one => ({x: place.x(one), y: place.y(one), title: title(one)});
  const foretell = one => [a, b].map(i => `predicted ${history.results[i]}: ${central(one.predicted[i])}`).join("\n");
  const spots = [...[...front, ...starred].map(spot(predicted, one => `${describeTrial(history, one)}\n${foretell(one)}`)), ...trials.map(spot(read, one => describeTrial(history, one)))];
  const onclick = ([left, top], plot) => {
    const distance = one => Math.hypot(plot.scale("x").apply(predicted.x(one)) - left, plot.scale("y").apply(predicted.y(one)) - top);
    const nearest = d3.least(front, distance);
    if (nearest && distance(nearest) < 24) page.choose({point: nearest, limits: allowed.includes(nearest) ? page.choices.limits : {}}, "front");
  };
  return chart(history.results[b], remark(b, y), () => ({
    height: 320, marginLeft: roomFor(y), y, x: titled(x, history.results[a] + (remark(a, x) && ` (${remark(a, x)})`)), onclick, opacity: {type: "identity"},
    marks: [
      Plot.ruleX(limitsOf(a), limit), Plot.ruleY(limitsOf(b), limit),
      Plot.dot(trials.filter(trial => isFeasible(belief, trial)), {...read, fill: SOFT, ...crowd(trials.length)}),
      Plot.dot(trials.filter(trial => !isFeasible(belief, trial)), {...read, stroke: SOFT, strokeWidth: 1, ...crowd(trials.length)}),
      Plot.ruleX(front, {x: predicted.x, y1: one => one.predicted[b].lower, y2: one => one.predicted[b].upper, stroke: MODEL, opacity: 0.4}),
      Plot.ruleY(front, {y: predicted.y, x1: one => one.predicted[a].lower, x2: one => one.predicted[a].upper, stroke: MODEL, opacity: 0.4}),
      Plot.dot(front, {...predicted, symbol: "diamond2", r: front.length > 200 ? 2.5 : 4.5, fill: MODEL, fillOpacity: one => allowed.includes(one) ? 1 : 0.25, className: "front"}),
      star(starred, predicted),
      Plot.dot([point].filter(isPredicted), {...predicted, r: 11, stroke: MARK, strokeWidth: 2}),
      Plot.tip(spots, Plot.pointer({x: "x", y: "y", title: "title"})),
    ],
  }));
}
