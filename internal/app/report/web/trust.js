// How far the model can be trusted, and what is shown of one that cannot.

const isEarned = (belief, result) => belief.trusts[result].earned;
const suspectOf = (history, belief, trial, result) => belief?.suspect?.find(({number, result: name}) => number === trial.number && name === history.results[result]);
const isWithheld = ({belief, choices}, result = choices.result) => !isEarned(belief, result) && !choices.guesses;

// guessNotice marks a view of a result whose model has not earned trust.
const guessNotice = ({history, belief, choices}, result = choices.result) => !isEarned(belief, result) &&
  paragraph(`A guess: the model has not shown that it can predict ${history.results[result]}.`, "notice guess");

// resultChooser is there only if several results are modelled.
function resultChooser(page) {
  const {history, choices} = page, options = history.results.slice(0, history.modeled).map((name, i) => [i, name]);
  return options.length > 1 && el("div", {className: "controls"}, chooser("Result", options, choices.result, result => page.choose({result})));
}

// withheldView stands in for the views of a model that has not earned trust.
function withheldView(page) {
  const {history, belief, choices: {result, guesses}} = page;
  if (!belief?.slices || isEarned(belief, result)) return [];
  const name = history.results[result];
  return [
    heading(`Nothing is known yet of how ${name} depends on the settings`),
    paragraph(`The model has not shown that it can predict ${name}. Its effects, curves and contours would be guesses, so they are ${guesses ? "marked as such" : "withheld"}.`),
    !guesses && resultChooser(page),
    el("div", {className: "controls"}, el("button", {name: "guesses", onclick: () => page.choose({guesses: !guesses})}, guesses ? "Hide the guesses" : "Show the guesses")),
  ];
}

function trustView({history, belief}) {
  if (!(belief?.checks?.length > 2)) return [];
  const judged = belief.trusts.map(({verdict, reason, exact}, result) => !exact && el("div", {className: "check"},
    history.modeled > 1 && el("h3", {}, history.results[result]), paragraph(verdict, "verdict"), paragraph(reason), checkChart(history, belief, result)));
  return [
    heading("Can the model be trusted?", "Each result is set against its prediction by a model that has not seen it. A good model keeps to the diagonal."),
    key(["model", "●", "within the 95% interval of a measurement"], ["mark", "□", "outside it"], belief.suspect && SUSPECT_KEY),
    el("div", {className: "grid halves"}, judged),
  ];
}

function checkChart(history, belief, result) {
  const x = check => check.results[result], estimate = check => check.predicted[result], y = check => estimate(check).mean;
  const checks = belief.checks.filter(check => x(check) != null && estimate(check));
  if (checks.length === 0) return null;
  const isSuspect = check => suspectOf(history, belief, check, result), sound = checks.filter(check => !isSuspect(check));
  const scale = resultScale(usualRange([...sound.map(x), ...checks.map(y)])), within = value => Math.max(value, scale.domain[0]);
  const ends = check => scatterOf(estimate(check)), surprising = check => x(check) < ends(check)[0] || x(check) > ends(check)[1];
  const place = {x: check => within(x(check)), y: check => within(y(check))}, trials = d3.index(history.trials, trial => trial.number);
  return chart(`predicted ${history.results[result]}`, scaleRemark(scale), () => ({
    height: 320, marginLeft: roomFor(scale), y: scale, x: titled(scale, `measured ${history.results[result]}`),
    marks: [
      Plot.line(scale.domain, {x: end => end, y: end => end, stroke: SOFT, strokeDasharray: "4 3"}),
      Plot.ruleX(sound, {x, y1: check => within(ends(check)[0]), y2: check => within(ends(check)[1]), stroke: MODEL, opacity: checks.length > 200 ? 0.08 : 0.3}),
      Plot.dot(sound.filter(check => !surprising(check)), {...place, fill: MODEL, ...crowd(checks.length)}),
      Plot.dot(sound.filter(surprising), {...place, symbol: "square", stroke: MARK, r: 3}),
      suspectMarks(checks.filter(isSuspect), place),
      Plot.tip(checks, Plot.pointer({...place, title: check => describeTrial(history, trials.get(check.number) ?? {...check, params: []})})),
    ],
  }));
}
