// How far each parameter can move before the result is no longer near the best.

function roomView(page) {
  const {history, belief, choices} = page;
  const results = history.objectives.map((_, i) => i).filter(result => belief?.slices && !isWithheld(page, result));
  const slices = belief?.slices?.filter(slice => !belief.parameters[slice.parameter].role && slice.points.some(point => isRecommended(belief, slice, point)));
  if (results.length === 0 || slices.length === 0) return [];
  const typed = result => own(choices.tolerances, history.results[result]) ?? rounded(+belief.tolerances[result].toPrecision(2));
  const tolerances = results.map(result => ({result, objective: history.objectives[result], amount: typedNumber(typed(result))}));
  const field = ({result, objective: {name}, amount}) => entry(`${name} may worsen by`, {name: `tolerance ${name}`, value: typed(result), ariaInvalid: String(!(amount >= 0))},
    text => page.choose({tolerances: {...choices.tolerances, [name]: text}}, "room"));
  const row = slice => {
    const parameter = belief.parameters[slice.parameter], [likely, safe] = [false, true].map(cautious => roomAlong(belief, slice, tolerances, cautious));
    return el("tr", {}, el("th", {scope: "row"}, parameter.name), el("td", {}, brief(belief.best.params[slice.parameter])),
      el("td", {}, describeRoom(parameter, likely)), el("td", {}, describeRoom(parameter, safe)), el("td", {}, roomBar(parameter, likely, safe, belief.best.params[slice.parameter])));
  };
  return [
    heading("How much room there is", "The values at which the result stays near the best, as one parameter moves and the others stay as recommended. " +
      `The cautious range also holds at the bad end of the 95% interval. Moving several at once costs more.${unconstrained(history)}`),
    results.map(result => guessNotice(page, result)),
    el("div", {className: "controls"}, tolerances.map(field)),
    tolerances.every(({amount}) => amount >= 0) ? el("div", {className: "scroll"}, el("table", {className: "room"},
      el("thead", {}, el("tr", {}, ["parameter", "recommended", "as predicted", "cautiously", "within its range"].map(name => el("th", {scope: "col"}, name)))),
      el("tbody", {}, slices.map(row)))) : paragraph("Type a number of 0 or more.", "notice"),
  ];
}

// roomAlong returns the categories that are near the best, or the ends of the unbroken stretch of such numbers around the recommended one.
function roomAlong(belief, slice, tolerances, cautious) {
  const {points} = slice, parameter = belief.parameters[slice.parameter], start = points.findIndex(point => isRecommended(belief, slice, point));
  const excess = (point, {result, objective, amount}) => d3.max(cautious ? [["mean"], ["lower", "upper"]] : [["mean"]], fields => {
    const loss = at => d3.max(fields, field => lossOf(objective, at.predicted[result][field]));
    return loss(point) - loss(points[start]) - amount;
  });
  const isOpen = point => !point.failing && !(point.feasible < (cautious ? 0.95 : 0.5));
  const isNear = point => point === points[start] || isOpen(point) && tolerances.every(tolerance => excess(point, tolerance) <= 0);
  if (parameter.categorical) return points.filter(isNear).map(point => point.value);
  return [-1, 1].map(side => {
    let i = start;
    while (points[i + side] && isNear(points[i + side])) i += side;
    const last = points[i], next = points[i + side];
    if (!next || !isOpen(next) || parameter.values || parameter.stepped) return last.value;
    const share = d3.min(tolerances.filter(tolerance => excess(next, tolerance) > 0), tolerance => excess(last, tolerance) / (excess(last, tolerance) - excess(next, tolerance)));
    return last.value + share * (next.value - last.value);
  });
}

function describeRoom(parameter, room) {
  if (parameter.categorical) return room.length === parameter.values.length && !parameter.omitted ? "any" : room.map(brief).join(", ");
  const [low, high] = room, [least, most] = parameter.values ? d3.extent(parameter.values) : [parameter.min, parameter.max];
  if (low <= least && high >= most) return "any";
  if (low === high) return `only ${brief(low)}`;
  const digits = Math.min(Math.max(2 + Math.ceil(Math.log10(Math.max(-low, high) / (high - low))), 3), 12);
  return room.map(end => parameter.values || parameter.stepped ? brief(end) : rounded(end, digits)).join(" to ");
}

function roomBar(parameter, likely, safe, recommended) {
  if (parameter.categorical) return "";
  const {at} = parameterAxis(parameter, 200), half = parameter.values ? 0.5 / parameter.values.length : 0;
  const span = (className, [low, high], margin) => el("i", {className, style: `left: ${100 * (at(low) - margin)}%; right: ${100 * (1 - at(high) - margin)}%`});
  return el("div", {className: "track", ariaHidden: "true"}, span("likely", likely, half), span("safe", safe, half), span("own", [recommended, recommended], 0));
}
