// Parallel coordinates: each trial as a line across its results and settings. A brush on an axis filters the table.

const MOST_AXES = 24, MOST_LINES = 600, AXIS_GAP = 64;

// parallelColumns returns the modelled results, and the parameters that vary: of too many, those that matter most.
function parallelColumns({history, belief}) {
  const rank = index => belief?.effects?.findIndex(effect => effect.parameter === index) + 1 || Infinity;
  const varied = d3.range(history.parameters.length).filter(index => history.parameters[index].values?.length !== 1);
  const chosen = d3.sort(d3.sort(varied, rank).slice(0, MOST_AXES));
  return [
    ...history.results.slice(0, history.modeled).map((name, i) => ({name, key: `result ${name}`, value: trial => hasResult(trial, i) ? trial.results[i] : null})),
    ...chosen.map(i => ({...history.parameters[i], key: `parameter ${history.parameters[i].name}`, value: trial => trial.params[i]})),
  ];
}

// A brush holds the values that it keeps, or the least and the greatest, so that it outlasts a change of scale.
const brushKeeps = (brush, value) => value != null && (brush.values ? brush.values.includes(value) : value >= brush.low && value <= brush.high);

// brushFilter returns a test of whether a trial passes all the brushes.
function brushFilter(page) {
  const {brushes} = page.choices, brushed = parallelColumns(page).filter(column => brushes.has(column.key));
  return trial => brushed.every(column => brushKeeps(brushes.get(column.key), column.value(trial)));
}

const clearBrushes = (page, name) => page.choices.brushes.size > 0 &&
  el("button", {name, onclick: () => page.choose({brushes: new Map(), firstRow: 0}, "parallel", "trials")}, "Clear the brushes");

function parallelView(page) {
  const {history, belief} = page, objective = history.objectives[0];
  const trials = [...d3.sort(measured(history, 0), trial => lossOf(objective, trial.results[0])), ...failures(history)];
  const columns = parallelColumns(page).filter(column => trials.some(trial => column.value(trial) != null));
  if (measured(history, 0).length < 3 || columns.length < 2) return [];
  const status = el("span", {ariaLive: "polite"}), left = history.parameters.length > MOST_AXES && `The ${MOST_AXES} parameters that matter most`;
  return [
    heading("Every trial at a glance", "Each line is a trial, through its readings and its settings. Drag along an axis to keep only those in a range; the table below follows."),
    key(["model", "━", `the best tenth by ${objective.name}`], ["soft", "─", "the rest"], failures(history).length > 0 && ["mark", "╌", "failed"], belief?.best?.number >= 0 && ["mark", "━", "recommended"]),
    chart("", left, width => el("div", {className: "scroll"}, parallelPlot(page, columns, trials, Math.max(width, AXIS_GAP * columns.length), status))),
    el("div", {className: "controls"}, status, clearBrushes(page, "clear")),
  ];
}

// verticalScale places a column's values between two heights. Categories go by their best trial, which the trials are sorted by.
function verticalScale(column, trials, [bottom, top]) {
  const values = trials.map(column.value).filter(value => value != null);
  if (column.categorical || column.values) {
    const listed = column.categorical ? [...new Set(values)] : d3.sort(new Set(values), value => -value), at = d3.scalePoint(listed, [top, bottom]).padding(0.3);
    return {at, listed, ticks: listed.filter((_, i) => i % Math.ceil(listed.length / 24) === 0)};
  }
  const {type, domain, ticks} = resultScale(column.min == null ? usualRange(values) : d3.extent(values), column.min == null ? undefined : Boolean(column.log) && d3.min(values) > 0);
  return {at: (type === "log" ? d3.scaleLog() : d3.scaleLinear()).domain(domain).range([bottom, top]).clamp(true), ticks};
}

function parallelPlot(page, columns, trials, width, status) {
  const {history, belief, choices: {brushes}} = page, top = 40, bottom = 330, x = d3.scalePoint(d3.range(columns.length), [0, width]).padding(0.5);
  const scales = columns.map(column => verticalScale(column, trials, [bottom, top])), letters = Math.floor(x.step() / LETTER);
  const svg = d3.create("svg").attr("viewBox", [0, 0, width, bottom + 12]).attr("width", width).attr("class", "parallel").attr("aria-label", "Parallel coordinates");
  const lines = svg.append("g").attr("fill", "none"), good = new Set(trials.slice(0, Math.ceil(measured(history, 0).length / 10)));
  // A line passes over an axis on which its trial has no value.
  const path = trial => d3.line()(columns.flatMap((column, i) => column.value(trial) == null ? [] : [[x(i), scales[i].at(column.value(trial))]]));
  const kind = trial => trial.number === belief?.best?.number ? "recommended" : trial.state === "failed" ? "failed" : good.has(trial) ? "good" : "other";
  const layer = trial => ["other", "failed", "good", "recommended"].indexOf(kind(trial));
  function drawLines() {
    const kept = trials.filter(brushFilter(page)), stride = Math.ceil(kept.length / MOST_LINES);
    const drawn = d3.sort(kept.filter((trial, i) => i % stride === 0 || kind(trial) === "recommended"), layer);
    lines.style("--faint", drawn.length > 150 ? 0.18 : 0.45).selectAll("path").data(drawn).join(enter => enter.append("path").call(paths => paths.append("title")))
      .attr("d", path).attr("class", kind).select("title").text(trial => describeTrial(history, trial));
    status.textContent = `${kept.length.toLocaleString("en")} of ${counted(trials.length, "trial")}${stride > 1 ? `; one in ${stride} is drawn` : ""}`;
  }
  columns.forEach((column, i) => {
    const {at, listed, ticks} = scales[i], axis = svg.append("g").attr("transform", `translate(${x(i)},0)`).attr("class", "axis");
    axis.append("line").attr("y1", top).attr("y2", bottom);
    axis.append("text").attr("class", "name").attr("y", letters < 12 && i % 2 ? 12 : 26).text(abridged(column.name, letters < 12 ? 2 * letters - 2 : letters - 1)).append("title").text(column.name);
    axis.selectAll().data(ticks).join("text").attr("y", at).attr("dy", "0.32em").text(tick => listed ? abridged(brief(tick), letters - 1) : number(tick, 15));
    const brush = d3.brushY().extent([[-14, top - 4], [14, bottom + 4]]), handle = axis.append("g").call(brush), held = brushes.get(column.key);
    const [high, low] = !held ? [] : held.values ? d3.extent(held.values, at) : [at(held.high), at(held.low)];
    if (high != null) handle.call(brush.move, held.values ? [high - 4, low + 4] : [high, low]);
    brush.on("brush end", ({type, selection}) => {
      // What is off the scale is drawn at its edge, so a brush that reaches the edge takes that in.
      if (!selection) brushes.delete(column.key);
      else if (listed) brushes.set(column.key, {values: listed.filter(value => at(value) >= selection[0] && at(value) <= selection[1])});
      else brushes.set(column.key, {high: selection[0] <= top ? Infinity : at.invert(selection[0]), low: selection[1] >= bottom ? -Infinity : at.invert(selection[1])});
      if (type === "end") page.choose({firstRow: 0}, "parallel", "trials");
      else drawLines();
    });
  });
  drawLines();
  return svg.node();
}
