// The learning curves: how each trial went, and where it was pruned.

function curvesView(page) {
  const {history, belief} = page, {curves} = history;
  if (!curves) return [];
  const trials = numbered(history, curves.lines.map(line => line.number));
  const lines = curves.lines.map((line, i) => ({...line, trial: trials[i]}));
  const has = (...states) => trials.some(trial => states.includes(trial.state)), shown = new Set(trials).size;
  return [
    heading("Learning curves", shown < curves.trials && `Those of ${shown} of the ${counted(curves.trials, "trial")}: the latest, and the one with the best reading.`),
    key(has("complete") && ["model", "─", "complete"], has("pruned") && ["soft", "+", "pruned"], has("failed") && FAILURE_KEY,
      has("pending", "running") && ["model", "○", "still going"], lines.some(line => line.number === belief?.best?.number) && STAR_KEY),
    el("div", {className: "grid"}, d3.groups(lines, line => line.result).map(([result, lines]) => curveChart(page, result, lines))),
  ];
}

function curveChart({history, belief}, result, lines) {
  const points = lines.flatMap(({trial, points}) => points.map(([step, value], i) => ({trial, step, value, last: i === points.length - 1})));
  const place = {x: point => point.step, y: point => point.value}, along = {...place, z: point => point.trial.number};
  const inState = (...states) => points.filter(point => states.includes(point.trial.state));
  const ends = points => points.filter(point => point.last);
  const recommended = points.filter(point => point.trial.number === belief?.best?.number);
  // The ends decide the scale, with the middle of the rest: first reports, and curves that diverge, would flatten all else.
  const values = points.map(place.y);
  const scale = resultScale(d3.extent([...usualRange(ends(points).map(place.y)), d3.quantile(values, 0.05), d3.quantile(values, 0.95), ...ends(recommended).map(place.y)]));
  const opacity = lines.length > 100 ? 0.3 : 0.55, [first, last] = d3.extent(points, place.x);
  const whole = points.every(point => Number.isInteger(point.step));
  return chart(history.results[result], scaleRemark(scale), width => ({
    height: 300, marginLeft: roomFor(scale), y: {...scale, clamp: false},
    x: titled({inset: 8, tickFormat: step => number(step, 15), ticks: d3.ticks(first, last, width / 90).filter(step => !whole || Number.isInteger(step))}, history.curves.step),
    marks: [
      Plot.line(inState("pruned", "failed", "canceled"), {...along, stroke: SOFT, strokeWidth: 1, opacity, clip: true}),
      Plot.line(inState("complete", "pending", "running"), {...along, stroke: MODEL, strokeWidth: 1.2, opacity, clip: true}),
      Plot.line(recommended, {...along, stroke: MARK, strokeWidth: 2, clip: true}),
      Plot.dot(ends(inState("pruned")), {...place, symbol: "plus", r: 3.5, stroke: SOFT, clip: true}),
      Plot.dot(ends(inState("failed")), {...place, symbol: "times", r: 3.5, stroke: MARK, clip: true}),
      Plot.dot(ends(inState("pending", "running")), {...place, r: 3, stroke: MODEL, clip: true}),
      star(ends(recommended), place),
      Plot.tip(points, Plot.pointer({...place, title: ({trial, step, value}) =>
        `${brief(value)} at ${history.curves.step} ${brief(step)} of ${trial.state} ${describeTrial(history, trial)}`})),
    ],
  }));
}
