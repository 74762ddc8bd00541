// The model along each parameter in turn.

const FAILING_GROUND = {fill: FAILING, fillOpacity: 0.35, shapeRendering: "crispEdges", ariaLabel: () => "failing"};
const isRecommended = ({best}, slice, point) => slice.through === best?.number && point.value === best.params[slice.parameter];
const describeStop = (point, result) => `${brief(point.value)}: ${withInterval(point.predicted[result])}`;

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
      (scores[0] < scores[1] ? ` Beneath each curve is the policy's score (${belief.policy}), which is higher where it would rather look next.` : "")),
    guessNotice(page), resultChooser(page),
    key(["model", "━", "prediction"], ["band", "", "uncertainty (95%)"], ["noise", "", "one new measurement (95%)"],
      belief.best && STAR_KEY, ["soft", "╵", "tried"], failures(history).length > 0 && FAILURE_KEY, belief.feasible && ["mark", "▬", "probably infeasible"],
      belief.slices.some(slice => slice.points.some(point => point.failing)) && FAILING_KEY),
    el("div", {className: "grid small"}, belief.slices.map(slice => sliceChart(page, slice, y, scores))),
  ];
}

function sliceChart({history, belief, choices: {result}}, slice, y, scores) {
  const parameter = belief.parameters[slice.parameter], {points} = slice, scored = scores[0] < scores[1];
  const remark = remarks(parameter.log && "log scale", slice.through !== belief.through && `through trial ${slice.through}, where it applies`,
    isIdle(belief, slice.parameter, result) && "does not seem to matter", omission(parameter));
  return chart(parameter.name, remark, width => {
    if (parameter.categorical) return categoriesPlot(history, belief, slice, result, y, width);
    const marginLeft = roomFor(y), axis = parameterAxis(parameter, width - marginLeft - RIGHT);
    const x = point => axis.at(point.value), estimate = point => point.predicted[result], mean = point => estimate(point).mean;
    const half = Math.min(0.3 / points.length, 0.06), bar = {x1: point => x(point) - half, x2: point => x(point) + half};
    const infeasible = {stroke: MARK, strokeWidth: 3, dy: 2};
    const band = (y1, y2, style) => parameter.values ? Plot.rect(points, {...bar, y1, y2, ...style}) : Plot.areaY(points, {x, y1, y2, ...style});
    const within = value => Math.min(Math.max(value, y.domain[0]), y.domain[1]);
    const places = (trials, count) =>
      [...d3.union(trials.map(trial => Math.round(count * axis.at(trial.params[slice.parameter])) / count))].filter(place => place >= 0 && place <= 1);
    const edge = (i, side) => points[i + side] ? (x(points[i]) + x(points[i + side])) / 2 : (1 + side) / 2;
    const predictions = {
      height: Math.min(Math.max(0.42 * width, 150), 260) + (scored ? 0 : 24), marginLeft, marginBottom: scored ? 2 : 26, y, x: {...axis.scale, axis: scored ? null : "bottom"},
      marks: [
        Plot.rectX(d3.range(points.length).filter(i => points[i].failing), {x1: i => edge(i, -1), x2: i => edge(i, 1), ...FAILING_GROUND}),
        band(point => within(scatterOf(estimate(point))[0]), point => within(scatterOf(estimate(point))[1]), {fill: "none", stroke: SOFT, strokeWidth: 1, strokeDasharray: "3 3"}),
        band(point => within(estimate(point).lower), point => within(estimate(point).upper), {fill: MODEL, fillOpacity: 0.28}),
        parameter.values ? Plot.ruleY(points, {...bar, y: mean, stroke: MODEL, strokeWidth: 2}) : Plot.line(points, {x, y: mean, stroke: MODEL, strokeWidth: 2}),
        parameter.values
          ? Plot.ruleY(points.filter(point => point.feasible < 0.5), {...bar, y: y.domain[1], ...infeasible})
          : Plot.line(points, {x, y: point => point.feasible < 0.5 ? y.domain[1] : NaN, ...infeasible}),
        Plot.text(places(measured(history, 0), 300), {x: place => place, text: () => "╵", frameAnchor: "bottom", dy: 5, fill: SOFT}),
        Plot.dot(places(failures(history), 60), {x: place => place, frameAnchor: "top", dy: -5, symbol: "times", r: 2.5, stroke: MARK, strokeWidth: 1}),
        star(points.filter(point => isRecommended(belief, slice, point)), {x, y: mean}),
        Plot.tip(points, Plot.pointerX({x, y: mean, title: point => describeStop(point, result)})),
      ],
    };
    return [predictions, scored && {
      height: 62, marginLeft, marginTop: 6, marginBottom: 26, x: axis.scale, y: {domain: scores, axis: null},
      marks: [
        band(scores[0], point => point.score, {fill: SOFT, fillOpacity: 0.55}), Plot.ruleY([scores[0]], {stroke: SOFT}),
        Plot.text(["score"], {frameAnchor: "left", textAnchor: "end", dx: -8, fill: SOFT}),
      ],
    }];
  });
}

// categoriesPlot has a row for each category, so that there is room for its name and for how its trials went.
function categoriesPlot(history, belief, slice, result, scale, width) {
  const {points} = slice, rows = namedRows(points.map(point => brief(point.value)), width), y = point => points.indexOf(point);
  const estimate = point => point.predicted[result], within = value => Math.min(Math.max(value, scale.domain[0]), scale.domain[1]);
  const bar = (ends, style) => Plot.barX(points, {y, x1: point => within(ends(estimate(point))[0]), x2: point => within(ends(estimate(point))[1]), ...style});
  const [results, failed] = [measured(history, 0), failures(history)].map(trials => d3.rollup(trials, same => same.length, trial => trial.params[slice.parameter]));
  const tally = ({value}) => [results.has(value) && `${results.get(value)}╵`, failed.has(value) && `${failed.get(value)}×`].filter(Boolean).join(" ");
  const marginRight = 10 + LETTER * d3.max(points, point => tally(point).length), place = {x: point => within(estimate(point).mean), y};
  const stride = Math.ceil(d3.sum(scale.ticks, tick => scale.tickFormat(tick).length + 2) * LETTER / (width - rows.marginLeft - marginRight));
  return {
    ...rows, marginRight, x: {...scale, ticks: scale.ticks.filter((_, i) => i % stride === 0)},
    marks: [
      Plot.barX(points.filter(point => point.failing), {y, x1: scale.domain[0], x2: scale.domain[1], ...FAILING_GROUND}),
      bar(scatterOf, {fill: "none", stroke: SOFT, strokeWidth: 1, strokeDasharray: "3 3"}), bar(({lower, upper}) => [lower, upper], {fill: MODEL, fillOpacity: 0.28}),
      Plot.tickX(points, {...place, stroke: MODEL, strokeWidth: 2}),
      Plot.tickX(points.filter(point => point.feasible < 0.5), {x: scale.domain[0], y, stroke: MARK, strokeWidth: 3}),
      Plot.text(points, {y, text: tally, frameAnchor: "right", textAnchor: "start", dx: 5, fill: SOFT}),
      star(points.filter(point => isRecommended(belief, slice, point)), place),
      Plot.tip(points, Plot.pointerY({...place, title: point => describeStop(point, result)})),
    ],
  };
}
