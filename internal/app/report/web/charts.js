// What every chart shares: its frame, and the scales of parameters and results.

const MODEL = "var(--model)", MARK = "var(--mark)", SOFT = "var(--soft)", CARD = "var(--card)";
const LEFT = 52, RIGHT = 14, LETTER = 6.5;

// chart returns a figure that is drawn once it has a width. options returns those of one plot, or several plots' and elements to stack.
// A plot's onclick is told the place, and the plot.
function chart(title, remark, options) {
  const caption = el("figcaption", {}, title, remark && el("small", {}, " " + remark));
  const figure = el("figure", {}, caption);
  const plotted = (width, {onclick, ...plot}) => {
    const svg = Plot.plot({width, height: 220, marginLeft: LEFT, marginRight: RIGHT, marginTop: 10, marginBottom: 36, style: {fontSize: "11px"}, ariaLabel: title, ...plot});
    if (onclick) svg.addEventListener("click", event => onclick(d3.pointer(event, svg), svg));
    return svg;
  };
  figure.draw = width => figure.replaceChildren(caption, ...[options(width)].flat().filter(Boolean).map(plot => plot instanceof Node ? plot : plotted(width, plot)));
  return figure;
}

// parameterAxis places a parameter's values from 0 to 1, so that every kind is drawn alike.
// Along a level axis, the names of categories that would touch are slanted, and room says what height they take.
function parameterAxis(parameter, width) {
  let at, ticks, label = brief, slant;
  if (parameter.values) {
    const places = new Map(parameter.values.map((value, i) => [value, (i + 0.5) / parameter.values.length]));
    if (parameter.categorical) label = value => abridged(brief(value), 24);
    const longest = d3.max(parameter.values, value => label(value).length), crowding = parameter.values.length * (1 + longest) * LETTER / width;
    at = value => places.get(value);
    ticks = parameter.values.filter((_, i) => parameter.categorical || i % (Math.ceil(crowding) || 1) === 0);
    slant = parameter.categorical && crowding > 1 && 0.65 * LETTER * longest;
  } else {
    const count = Math.max(2, Math.floor(width / 60));
    at = (parameter.log ? d3.scaleLog() : d3.scaleLinear()).domain([parameter.min, parameter.max]);
    ticks = parameter.log ? logTicks(parameter.min, parameter.max, count) : at.ticks(count);
    label = value => number(value, 15);
  }
  const labels = new Map(ticks.map(value => [at(value), label(value)]));
  return {
    room: slant || 0, at: value => value == null ? undefined : at(value),
    scale: {domain: [0, 1], ticks: [...labels.keys()], tickFormat: place => labels.get(place), tickRotate: slant ? -40 : 0, label: null},
  };
}

// namedRows gives the options of a plot that has a row for each name. Its marks go by the place of the name.
function namedRows(names, width, marginBottom = 26) {
  const letters = Math.min(d3.max(names, name => name.length), Math.floor(0.45 * width / LETTER));
  return {
    height: 20 * names.length + 4 + marginBottom, marginTop: 4, marginBottom, marginLeft: 14 + LETTER * letters,
    y: {type: "band", domain: d3.range(names.length), tickFormat: i => abridged(names[i], letters), tickSize: 0, label: null, padding: 0.25},
  };
}

const omission = ({omitted, values}) => omitted && `${values.length} of ${values.length + omitted}: the best and the most tried`;
const remarks = (...all) => all.filter(Boolean).join("; ");

// logTicks returns at most count + 1 round numbers: powers of ten, or those times 2 and 5 if there is room.
function logTicks(low, high, count) {
  const powers = d3.range(Math.floor(Math.log10(low)), Math.ceil(Math.log10(high)) + 1);
  const multiples = leading => powers.flatMap(power => leading.map(digit => +`${digit}e${power}`)).filter(x => x >= low && x <= high);
  const fine = multiples([1, 2, 5]), coarse = multiples([1]);
  if (fine.length < 3) return d3.ticks(low, high, count);
  if (fine.length <= count + 1) return fine;
  const ticks = coarse.length < 2 ? fine : coarse;
  return ticks.filter((_, i) => i % Math.ceil(ticks.length / (count + 1)) === 0);
}

// usualRange is the extent of values without the wild ones, which would flatten the rest.
function usualRange(values) {
  const sorted = d3.sort(values), tenth = Math.floor(sorted.length / 10) || +(sorted.length > 3);
  const low = sorted[tenth], high = sorted.at(-1 - tenth), reach = 20 * (high - low) || Infinity;
  return d3.extent(sorted.filter(value => value >= low - reach && value <= high + reach));
}

// resultScale covers a range: by ratios if it is positive and wide. What lies beyond is drawn at the edge.
function resultScale([low, high], log = low > 0 && high > 100 * low) {
  const margin = log ? (high / low) ** 0.04 : 0.04 * (high - low) || 0.1 * Math.abs(low) || 1;
  const domain = log ? [low / margin, high * margin] : [low - margin, high + margin];
  return {
    type: log ? "log" : "linear", domain, clamp: true, grid: true, label: null,
    ticks: log ? logTicks(...domain, 5) : d3.ticks(...domain, 5), tickFormat: value => number(value, 15),
  };
}

const roomFor = scale => Math.max(LEFT, 16 + LETTER * d3.max(scale.ticks, tick => scale.tickFormat(tick).length));
const scaleRemark = scale => scale.type === "log" ? "log scale" : "";
const titled = (scale, label) => ({...scale, label, labelAnchor: "center", labelArrow: "none"});

// crowd gives dots a size and an opacity at which that many can be told apart.
const crowd = count => count > 1000 ? {r: 1.3, opacity: 0.4} : count > 200 ? {r: 2, opacity: 0.55} : {r: 3, opacity: 0.75};

const star = (data, channels) => Plot.dot(data, {symbol: "star", r: 7, fill: MARK, stroke: CARD, strokeWidth: 1, ...channels});
const STAR_KEY = ["mark", "★", "recommended"], FAILURE_KEY = ["mark", "×", "failed"], SUSPECT_KEY = ["mark", "?", "suspect"];
const FAILING = "url(#failing)", FAILING_KEY = ["failing", "", "trials probably fail here"];
const suspectMarks = (data, place) => Plot.text(data, {...place, text: () => "?", fill: MARK, stroke: CARD, fontSize: 15, fontWeight: 700});

function describeTrial(history, trial) {
  const lines = (names, values, write) => names.flatMap((name, i) => values[i] == null ? [] : `${name}: ${write(i)}`).slice(0, 10);
  return [
    trial.number < 0 ? "not yet tried" : `trial ${trial.number}`, ...lines(history.results, trial.results, i => reading(history, trial, i)),
    ...lines(history.parameters.map(p => p.name), trial.params, i => brief(trial.params[i])),
  ].join("\n");
}

const tips = (history, trials, channels) => Plot.tip(trials, Plot.pointer({...channels, title: trial => describeTrial(history, trial)}));

// numbered returns the trials of some numbers. Those of a table may have gaps.
function numbered(history, numbers) {
  const trials = d3.index(history.trials, trial => trial.number);
  return numbers.map(number => trials.get(number));
}

// The runs that confirm a recommendation are no part of the search, so no chart shows them.
const isConfirmation = trial => ["confirm-baseline", "confirm-winner", "simplify"].includes(trial.role);
const hasResult = (trial, result) => trial.state === "complete" && trial.results[result] != null && !isConfirmation(trial);
const failures = history => history.trials.filter(trial => trial.state === "failed" && !isConfirmation(trial));
const measured = (history, result) => history.trials.filter(trial => hasResult(trial, result));
const isFeasible = (belief, trial) => (belief?.feasible?.[trial.number] ?? 1) >= 0.5;
const lossOf = ({maximize, match}, value) => match != null ? Math.abs(value - match) : maximize ? -value : value;
