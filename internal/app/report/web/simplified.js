// Which of the recommendation's changes from the baseline matter.

function simplifiedView({history, belief}) {
  if (!belief?.simplified) return [];
  const {params, changes, dropped, activated = [], runs, gain, falls_short: fallsShort, broken} = belief.simplified;
  const title = "Which changes matter", all = counted(changes.length + dropped.length, "change");
  if (!changes.length) return heading(title, `In ${counted(runs, "fresh run")}, the baseline did as well as the recommendation’s ${all}. Keep the baseline.`);

  const spelled = value => typeof value === "object" ? JSON.stringify(value) : setting(value);
  const share = part => !part ? "" : changes.length === 1 ? "all" : `${percent(part.mean)} (${percent(part.lower)} to ${percent(part.upper)})`;
  const verdict = !gain ? "These settings are not confirmed yet: run lode simplify again."
    : gain.lower > 0 ? `With these changes alone, ${history.results[0]} gains ${central(gain)} on the baseline (95% interval ${interval(gain)}), in ${counted(gain.pairs, "pair")} of fresh runs.`
      : `Fresh runs found no gain from these changes alone (95% interval ${interval(gain)}).`;
  return [
    heading(title, `Keep ${changes.length} of the recommendation’s ${all} from the baseline, as found in ${counted(runs, "fresh run")}.`),
    paragraph(verdict),
    fallsShort && paragraph("That is less than the recommendation gains, beyond chance: a change that matters is missing."),
    broken && paragraph(`On average, those runs break ${broken.join(", ")}.`),
    dropped.length > 0 && paragraph(`Left as in the baseline: ${dropped.join(", ")}.`, "soft"),
    plainTable(["parameter", "baseline", "simplified", "share of the gain (95% interval)"], [
      ...changes.map(change => [change.name, spelled(change.from), spelled(change.to), share(change.share)]),
      ...activated.map(name => [name, "inactive", spelled(params[name]), ""]),
    ]),
  ];
}
