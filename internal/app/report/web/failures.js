// Why trials failed, and at which settings.

const MOST_REASONS = 8, MOST_RATES = 6, MOST_GROUPS = 12;

function failuresView({history}) {
  const ended = history.trials.filter(trial => ["complete", "pruned", "failed"].includes(trial.state) && !isConfirmation(trial));
  const count = failures(history).length, telling = ended.filter(trial => !trial.lost), lost = ended.length - telling.length;
  if (count === 0 || count === ended.length) return []; // With nothing but failures, the answer has their reasons.
  const rates = count > lost ? d3.sort(history.parameters.map((_, index) => failureRates(history, index, telling)).filter(({groups}) => groups.length > 1), rate => -rate.contrast) : [];
  // Under chance alone the contrast is about normal, so 3 leaves room for the many parameters that are looked at.
  const marked = rates.filter(rate => rate.contrast > 3), shown = rates.filter(rate => rate.contrast > 3 || rate.parameter.categorical).slice(0, MOST_RATES);
  return [
    heading("Failures", `${count.toLocaleString("en")} of ${counted(ended.length, "finished trial")} failed.` +
      (lost > 0 ? ` The rates leave out ${lost} lost to causes other than the settings.` : "") +
      (marked.length > 0 ? ` The rate differs, beyond chance, with ${marked.map(rate => rate.parameter.name).join(", ")}.` : " No one parameter explains them better than chance does.")),
    el("div", {className: "grid few"}, shown.map(rateChart)),
    failureReasons(history),
  ];
}

// failureReasons counts the reasons by their first lines. If those are many, it also joins the ones that differ only in numbers.
function failureReasons(history) {
  const firstLine = trial => (trial.reason ?? "").trim().split("\n")[0] || "no reason was given";
  const tally = spell => d3.sort(d3.rollups(failures(history), trials => trials.length, spell), ([, count]) => -count);
  let reasons = tally(firstLine);
  if (reasons.length > MOST_REASONS) reasons = tally(trial => firstLine(trial).replace(/\d+(\.\d+)?/g, "…"));
  const rest = d3.sum(reasons.slice(MOST_REASONS), ([, count]) => count);
  return el("table", {className: "reasons"}, [...reasons.slice(0, MOST_REASONS), ...rest > 0 ? [["other reasons", rest]] : []]
    .map(([reason, count]) => el("tr", {}, el("td", {className: "number"}, counted(count, "trial")), el("td", {}, reason))));
}

// failureRates groups trials by a parameter's value, or by fifths of its range. Its contrast is
// Pearson's χ² of those groups as a normal deviate, by the cube root of Wilson and Hilferty.
function failureRates(history, index, trials) {
  const parameter = history.parameters[index], value = trial => trial.params[index], active = trials.filter(trial => value(trial) != null);
  let label = brief, bin = value;
  if (!parameter.values) {
    const along = (parameter.log ? d3.scaleLog() : d3.scaleLinear()).domain([parameter.min, parameter.max]).range([0, 5]).clamp(true);
    const digits = Math.max(3, 2 + Math.ceil(Math.log10(Math.max(-parameter.min, parameter.max) / (parameter.max - parameter.min))));
    bin = trial => Math.min(Math.floor(along(value(trial))), 4);
    label = k => [k, k + 1].map(end => rounded(along.invert(end), digits)).join(" to ");
  }
  const hasFailed = trial => +(trial.state === "failed"), overall = d3.mean(active, hasFailed);
  const groups = d3.groups(active, bin).map(([key, same]) => ({key, label: label(key), failed: d3.sum(same, hasFailed), count: same.length}));
  const chiSquare = d3.sum(groups, ({failed, count}) => (failed - count * overall) ** 2 / (count * overall * (1 - overall))), spread = 2 / 9 / (groups.length - 1);
  return {
    parameter, contrast: (Math.cbrt(chiSquare / (groups.length - 1)) - 1 + spread) / Math.sqrt(spread),
    groups: parameter.categorical ? d3.sort(groups, group => -group.failed / group.count, group => -group.count) : d3.sort(groups, group => group.key),
  };
}

function rateChart({parameter, groups: all}) {
  const groups = parameter.categorical ? all.slice(0, MOST_GROUPS) : all, y = (_, i) => i;
  return chart(parameter.name, groups.length < all.length && `the ${groups.length} of ${all.length} that fail most often`, width => ({
    ...namedRows(groups.map(group => group.label), width, 4), marginRight: 10 + LETTER * d3.max(groups, ({failed, count}) => `${failed} of ${count} failed`.length), x: {axis: null, domain: [0, 1]},
    marks: [
      Plot.barX(groups, {x: 1, y, fill: "var(--line)"}), Plot.barX(groups, {x: group => group.failed / group.count, y, fill: MARK, title: group => group.label}),
      Plot.text(groups, {x: 1, y, text: ({failed, count}) => `${failed} of ${count} failed`, textAnchor: "start", dx: 5}),
    ],
  }));
}
