// What the model believes: of each parameter, and of the optimum.

const unconstrained = history => history.restricted ? " It also covers points that the constraints on parameters rule out." : "";

function importanceView(page) {
  const {history, belief, choices: {result}} = page;
  if (!(belief?.effects?.length > 1) || isWithheld(page)) return [];
  const change = effect => effect.change[result], total = d3.sum(belief.effects, change);
  const effects = d3.sort(belief.effects, effect => -change(effect)).slice(0, 24);
  if (!(total > 0)) return [];
  const names = new Map(effects.map(({parameter}) => [parameter, history.parameters[parameter].name]));
  const y = effect => effect.parameter;
  return [
    heading("Which parameters matter", `Each one's share of the total effect. In brackets is how far the predicted ${history.results[result]} moves, on average over the space, when that parameter alone is changed at random.`),
    guessNotice(page), resultChooser(page),
    chart("", effects.length < belief.effects.length && `The first ${effects.length} of ${belief.effects.length}`, width => {
      const letters = Math.min(d3.max(names.values(), name => name.length), Math.floor(width / 20));
      return {
        ariaLabel: "Which parameters matter", height: 24 * effects.length + 4, marginTop: 2, marginBottom: 2,
        marginLeft: 14 + 7.5 * letters, marginRight: 110, style: {fontSize: "13px"}, x: {axis: null},
        y: {domain: effects.map(y), tickFormat: i => shortened(names.get(i), letters), tickSize: 0, label: null, padding: 0.3, type: "band"},
        marks: [
          Plot.barX(effects, {x: change, y, fill: MODEL}),
          Plot.text(effects, {x: change, y, dx: 6, textAnchor: "start", text: effect => `${percent(change(effect) / total)}  (${number(change(effect), 2)})`}),
        ],
      };
    }),
  ];
}

function slicesView(page) {
  const {history, belief, choices: {result}} = page;
  if (!belief?.slices || isWithheld(page)) return [];
  const estimates = belief.slices.flatMap(slice => slice.points.map(point => point.predicted[result]));
  const [low, high] = d3.extent(estimates, estimate => estimate.mean);
  const log = low > 0 && high > 100 * low && measured(history, result).every(trial => trial.results[result] > 0);
  // The bands may reach far beyond the means, so they widen the scale only so much.
  const reach = Math.max(high - low, 1.5 * d3.min(estimates, estimate => scatterOf(estimate)[1] - estimate.mean));
  const floor = Math.max(d3.min(estimates, estimate => scatterOf(estimate)[0]), log ? low / 3 : low - reach);
  const y = resultScale([floor, Math.min(d3.max(estimates, estimate => scatterOf(estimate)[1]), high + reach)], log);
  const scores = d3.extent(belief.slices.flatMap(slice => slice.points), point => point.score);
  return [
    heading("Along each parameter", `The predicted ${history.results[result]}${log ? ", on a log scale," : ""} as one parameter moves and the others stay ${asIn(history, belief, belief.through)}.${unconstrained(history)}` +
      (scores[0] < scores[1] ? ` Beneath is the policy's score (${belief.policy}), which is higher where it would rather look next.` : "")),
    guessNotice(page), resultChooser(page),
    key(["model", "━", "prediction"], ["band", "", "uncertainty (95%)"], ["noise", "", "one new measurement (95%)"],
      belief.best && STAR_KEY, ["soft", "╵", "tried"], failures(history).length > 0 && FAILURE_KEY, belief.feasible && ["mark", "▬", "probably infeasible"]),
    el("div", {className: "grid small"}, belief.slices.map(slice => sliceChart(page, slice, y, scores))),
  ];
}

function sliceChart({history, belief, choices: {result}}, slice, y, scores) {
  const parameter = history.parameters[slice.parameter], {points} = slice, scored = scores[0] < scores[1];
  const remark = [parameter.log && "log scale", slice.through !== belief.through && `through trial ${slice.through}, where it applies`];
  return chart(parameter.name, remark.filter(Boolean).join("; "), width => {
    const marginLeft = roomFor(y), axis = parameterAxis(parameter, width - marginLeft - RIGHT);
    const x = point => axis.at(point.value), estimate = point => point.predicted[result], mean = point => estimate(point).mean;
    const half = Math.min(0.3 / points.length, 0.06), bar = {x1: point => x(point) - half, x2: point => x(point) + half};
    const infeasible = {stroke: MARK, strokeWidth: 3, dy: 2};
    const band = (y1, y2, style) => parameter.values ? Plot.rect(points, {...bar, y1, y2, ...style}) : Plot.areaY(points, {x, y1, y2, ...style});
    const within = value => Math.min(Math.max(value, y.domain[0]), y.domain[1]);
    const places = (trials, count) =>
      [...d3.union(trials.map(trial => Math.round(count * axis.at(trial.params[slice.parameter])) / count))].filter(place => place >= 0 && place <= 1);
    const predictions = {
      height: Math.min(Math.max(0.42 * width, 150), 260) + (scored ? 0 : 24), marginLeft, marginBottom: scored ? 2 : 26, y, x: {...axis.scale, axis: scored ? null : "bottom"},
      marks: [
        band(point => within(scatterOf(estimate(point))[0]), point => within(scatterOf(estimate(point))[1]), {fill: "none", stroke: SOFT, strokeWidth: 1, strokeDasharray: "3 3"}),
        band(point => within(estimate(point).lower), point => within(estimate(point).upper), {fill: MODEL, fillOpacity: 0.28}),
        parameter.values ? Plot.ruleY(points, {...bar, y: mean, stroke: MODEL, strokeWidth: 2}) : Plot.line(points, {x, y: mean, stroke: MODEL, strokeWidth: 2}),
        parameter.values
          ? Plot.ruleY(points.filter(point => point.feasible < 0.5), {...bar, y: y.domain[1], ...infeasible})
          : Plot.line(points, {x, y: point => point.feasible < 0.5 ? y.domain[1] : NaN, ...infeasible}),
        Plot.text(places(measured(history, 0), 300), {x: place => place, text: () => "╵", frameAnchor: "bottom", dy: 5, fill: SOFT}),
        Plot.dot(places(failures(history), 60), {x: place => place, frameAnchor: "top", dy: -5, symbol: "times", r: 2.5, stroke: MARK, strokeWidth: 1}),
        star(points.filter(point => slice.through === belief.best?.number && point.value === belief.best.params[slice.parameter]), {x, y: mean}),
        Plot.tip(points, Plot.pointerX({x, y: mean, title: point => `${brief(point.value)}: ${central(estimate(point))} (${interval(estimate(point))})`})),
      ],
    };
    return [predictions, scored && {
      height: 62, marginLeft, marginTop: 6, marginBottom: 26, x: axis.scale, y: {domain: scores, axis: null},
      marks: [
        band(scores[0], point => point.score, {fill: SOFT, fillOpacity: 0.55}), Plot.ruleY([scores[0]], {stroke: SOFT}),
        Plot.text(["score"], {frameAnchor: "left", textAnchor: "end", dx: -8, fill: SOFT}),
      ],
    }, axis.legend];
  });
}

function optimumView(page) {
  const {history, belief} = page;
  if (!belief?.optima || isWithheld(page, 0)) return [];
  const histogram = index => {
    const parameter = history.parameters[index], bins = parameter.values?.length ?? 24;
    const applies = d3.mean(belief.optima, params => +(params[index] != null));
    const remark = [parameter.log && "log scale", applies < 1 && `applies at ${applies > 0 ? percent(applies) : "none"} of them`];
    return chart(parameter.name, remark.filter(Boolean).join("; "), width => {
      const axis = parameterAxis(parameter, width - 2 * RIGHT), gap = parameter.values ? 0.15 : 0.04;
      const places = belief.optima.map(params => axis.at(params[index])).filter(place => place != null);
      const shares = d3.rollups(places, same => same.length / belief.optima.length, place => Math.min(Math.floor(place * bins), bins - 1));
      return [{
        height: 110, marginLeft: RIGHT, marginTop: 18, marginBottom: 24, x: axis.scale, y: {axis: null, domain: [0, d3.max(shares, ([, share]) => share) ?? 1]},
        marks: [
          Plot.rect(shares, {x1: ([bin]) => (bin + gap) / bins, x2: ([bin]) => (bin + 1 - gap) / bins, y1: 0, y2: ([, share]) => share, fill: MODEL, title: ([, share]) => percent(share)}),
          Plot.ruleY([0], {stroke: SOFT}),
          star(belief.best ? [belief.best] : [], {x: best => axis.at(best.params[index]), frameAnchor: "top", dy: -9, r: 6}),
        ],
      }, axis.legend];
    });
  };
  return [
    heading("Where the optimum probably lies", `The best point of each of ${belief.optima.length} functions that fit the results. One narrow peak is a settled question; a spread is an open one, or a parameter that does not matter.`),
    guessNotice(page, 0), key(belief.best && STAR_KEY),
    el("div", {className: "grid tiny"}, belief.slices.filter(slice => !history.parameters[slice.parameter].role).map(slice => histogram(slice.parameter))),
  ];
}

