// What the model believes: of each parameter, and of the optimum.

const unconstrained = history => history.restricted ? " It also covers points that the constraints on parameters rule out." : "";
const isIdle = (belief, parameter, result) => belief.effects.find(effect => effect.parameter === parameter)?.idle?.[result] ?? false;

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
          Plot.text(effects, {x: change, y, dx: 6, textAnchor: "start", text: effect => effect.idle?.[result] ? "does not seem to matter" : `${percent(change(effect) / total)}  (${number(change(effect), 2)})`}),
        ],
      };
    }),
  ];
}

// optimumView has a histogram for each parameter that matters. The draws would pile up at one end of an idle one, by the faintest tilt.
function optimumView(page) {
  const {belief} = page;
  if (!belief?.optima || isWithheld(page, 0)) return [];
  const [idle, shown] = [true, false].map(wanted => belief.slices.map(slice => slice.parameter).filter(index => !belief.parameters[index].role && isIdle(belief, index, 0) === wanted));
  return [
    heading("Where the optimum probably lies", `The best point of each of ${belief.optima.length} functions that fit the results. One narrow peak is a settled question, and a spread an open one.`),
    guessNotice(page, 0), key(belief.best && STAR_KEY),
    el("div", {className: "grid few"}, shown.map(index => optimumChart(belief, index))),
    idle.length > 0 && paragraph(`Left out, as they do not seem to matter: ${idle.map(index => belief.parameters[index].name).join(", ")}.`, "idle"),
  ];
}

function optimumChart({parameters, optima, best}, index) {
  const parameter = parameters[index], applies = d3.mean(optima, params => +(params[index] != null));
  const remark = remarks(parameter.log && "log scale", applies < 1 && `applies at ${applies > 0 ? percent(applies) : "none"} of them`, omission(parameter));
  return chart(parameter.name, remark, width => {
    if (parameter.categorical) {
      const shares = parameter.values.map(value => d3.mean(optima, params => +(params[index] === value))), place = {x: share => share, y: (_, i) => i};
      const label = (share, i) => percent(share) + (parameter.values[i] === best?.params[index] ? " ★" : "");
      return {
        ...namedRows(parameter.values.map(brief), width, 4), marginRight: 56, x: {axis: null, domain: [0, d3.max(shares) || 1]},
        marks: [Plot.barX(shares, {...place, fill: MODEL}), Plot.text(shares, {...place, text: label, textAnchor: "start", dx: 4})],
      };
    }
    const axis = parameterAxis(parameter, width - 2 * RIGHT), bins = parameter.values?.length ?? 24, gap = parameter.values ? 0.15 : 0.04;
    const places = optima.map(params => axis.at(params[index])).filter(place => place != null);
    const shares = d3.rollups(places, same => same.length / optima.length, place => Math.min(Math.floor(place * bins), bins - 1));
    return {
      height: 110, marginLeft: RIGHT, marginTop: 18, marginBottom: 24, x: axis.scale, y: {axis: null, domain: [0, d3.max(shares, ([, share]) => share) ?? 1]},
      marks: [
        Plot.rect(shares, {x1: ([bin]) => (bin + gap) / bins, x2: ([bin]) => (bin + 1 - gap) / bins, y1: 0, y2: ([, share]) => share, fill: MODEL, title: ([, share]) => percent(share)}),
        Plot.ruleY([0], {stroke: SOFT}),
        star(best ? [best] : [], {x: ({params}) => axis.at(params[index]), frameAnchor: "top", dy: -9, r: 6}),
      ],
    };
  });
}
