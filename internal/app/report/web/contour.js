// The model over two parameters at once.

function contourView(page) {
  const {history, belief, choices} = page;
  if (!belief?.contours || isWithheld(page)) return [];
  const offered = [...d3.union(belief.contours.flatMap(contour => contour.parameters))];
  const [a, b] = choices.pair?.every(index => offered.includes(index)) ? choices.pair : offered;
  const options = offered.map(index => [index, history.parameters[index].name]);
  const contour = belief.contours.find(({parameters}) => parameters.includes(a) && parameters.includes(b));
  const {low, high, shares} = contour.surfaces[choices.result];
  // The stored grid runs along its first parameter, then its second.
  const turned = contour.parameters[0] !== a, [xs, ys] = turned ? [...contour.grids].reverse() : contour.grids;
  const infeasible = new Set(contour.infeasible), failing = new Set(contour.failing);
  const cells = d3.cross(d3.range(ys.length), d3.range(xs.length), (j, i) => {
    const place = turned ? i * ys.length + j : j * xs.length + i;
    return {i, j, value: low + (high - low) * shares[place], infeasible: infeasible.has(place), failing: failing.has(place)};
  });
  // What is predicted where trials fail is not to be had, so it sets no colour.
  const bands = bandsOf(cells.filter(cell => !cell.failing || failing.size === cells.length).map(cell => cell.value), history.objectives[choices.result]);
  return [
    heading("Two parameters together", `The predicted ${history.results[choices.result]}, with the other parameters ${asIn(history, belief, contour.through)}.${unconstrained(history)}`),
    guessNotice(page), resultChooser(page),
    el("div", {className: "controls"},
      chooser("Across", options, a, index => page.choose({pair: [index, index === b ? a : b]})),
      chooser("Up", options, b, index => page.choose({pair: [index === a ? b : a, index]}))),
    key(["soft", "○", `tried, at any value of the others${dotStride(history) > 1 ? ` (one in ${dotStride(history)})` : ""}`], belief.best && STAR_KEY,
      failures(history).length > 0 && FAILURE_KEY, infeasible.size > 0 && ["soft", "╱╱", "probably infeasible"], failing.size > 0 && FAILING_KEY),
    chart(belief.parameters[b].name, remarks(belief.parameters[b].log && "log scale", omission(belief.parameters[b])), width =>
      [surfacePlot(page, [a, b], [xs, ys], cells, bands, width), bandsLegend(bands, width, history.results[choices.result])]),
  ];
}

// dotStride thins the trials out, so that they do not hide the surface.
const dotStride = history => Math.ceil(history.trials.length / 500);

// bandsOf cuts values into bands. The best is the brightest and, as detail counts most there, the smallest.
function bandsOf(values, objective) {
  const below = share => objective?.maximize ? 1 - (1 - share) ** 1.6 : share ** 1.6;
  const [low, high] = d3.extent(values), cuts = d3.range(1, 9).map(k => d3.quantile(values, below(k / 9)));
  const rounded = cuts.map((cut, k) => {
    const gap = Math.min(cut - (cuts[k - 1] ?? low), (cuts[k + 1] ?? high) - cut), unit = 10 ** Math.floor(Math.log10(gap));
    return gap > 0 ? +(Math.round(cut / unit) * unit).toPrecision(15) : cut;
  });
  const thresholds = d3.sort(d3.union(rounded)).filter(cut => cut > low && cut < high);
  const shade = k => d3.interpolateCividis(thresholds.length ? (objective?.maximize ? k : thresholds.length - k) / thresholds.length : 0.5);
  return {low, thresholds, color: value => shade(d3.bisectRight(thresholds, value))};
}

function surfacePlot({history, belief}, [a, b], [xs, ys], cells, bands, width) {
  const across = belief.parameters[a], up = belief.parameters[b], yAxis = parameterAxis(up, up.values ? Infinity : 400);
  const xAxis = parameterAxis(across, width - roomFor(yAxis.scale) - RIGHT), height = Math.min(400, width) + xAxis.room;
  const remark = remarks(across.log && "log scale", omission(across));
  const place = {x: trial => xAxis.at(trial.params[a]), y: trial => yAxis.at(trial.params[b])};
  // A listed value fills its own cell. A range has its two ends at the centres of the outer cells.
  const edge = (parameter, grid, k) => parameter.values ? k / grid.length : (k - 0.5) / (grid.length - 1);
  const corners = {x1: ({i}) => edge(across, xs, i), x2: ({i}) => edge(across, xs, i + 1), y1: ({j}) => edge(up, ys, j), y2: ({j}) => edge(up, ys, j + 1), clip: "frame"};
  const hatch = (stroke, strokeWidth) => Plot.link(cells.filter(cell => cell.infeasible), {...corners, stroke, strokeWidth, strokeOpacity: 0.6});
  const surface = across.values || up.values
    ? Plot.rect(cells, {...corners, fill: cell => bands.color(cell.value), shapeRendering: "crispEdges"})
    : Plot.contour(cells.map(cell => cell.value), {
      width: xs.length, height: ys.length, thresholds: [d3.min(cells, cell => cell.value), ...bands.thresholds], fill: level => bands.color(level.value), value: Plot.identity,
      x1: edge(across, xs, 0), x2: edge(across, xs, xs.length), y1: edge(up, ys, 0), y2: edge(up, ys, ys.length),
      stroke: "#fff", strokeOpacity: 0.35, strokeWidth: 0.6, clip: "frame",
    });
  const [trials, failed] = [measured(history, 0), failures(history)].map(all =>
    all.filter((trial, i) => i % dotStride(history) === 0 && [place.x(trial), place.y(trial)].every(at => at >= 0 && at <= 1)));
  const cross = (stroke, strokeWidth) => Plot.dot(failed, {...place, symbol: "times", r: 3.5, stroke, strokeWidth});
  return {
    width, height, marginLeft: Math.max(roomFor(yAxis.scale), xAxis.room), marginBottom: 36 + xAxis.room, color: {type: "identity"},
    x: titled(xAxis.scale, across.name + (remark && ` (${remark})`)), y: yAxis.scale,
    marks: [
      surface, hatch("#fff", 1.6), hatch("#000", 0.6),
      Plot.rect(cells.filter(cell => cell.failing), {...corners, ...FAILING_GROUND, fillOpacity: 1}),
      Plot.dot(trials, {...place, fill: "#fff", stroke: "#000", strokeWidth: 0.6, ...crowd(trials.length)}),
      cross("#fff", 3.5), cross(MARK, 1.5),
      star(belief.best ? [belief.best] : [], {...place, r: 9, stroke: "#fff"}),
      tips(history, [...trials, ...failed], place),
    ],
  };
}

function bandsLegend({low, thresholds, color}, width, name) {
  const stride = Math.ceil(thresholds.length * (2 + d3.max(thresholds, cut => number(cut, 15).length)) * LETTER / (width - LEFT - RIGHT));
  return {
    width, height: 56, color: {type: "identity"},
    x: titled({domain: [0, thresholds.length + 1], ticks: d3.range(1, thresholds.length + 1, stride || 1), tickFormat: k => number(thresholds[k - 1], 15)}, `predicted ${name}`),
    marks: [Plot.rect([low, ...thresholds], {x1: (_, k) => k, x2: (_, k) => k + 1, fill: color})],
  };
}
