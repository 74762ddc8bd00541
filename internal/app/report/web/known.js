// What was known beforehand: earlier studies, and the descriptors of categories.

const VERDICTS = {agrees: "agrees with the results here", unrelated: "unrelated", opposite: "ranks settings backwards", undecided: "too early to say"};

function earlierView({belief}) {
  if (!belief?.earlier) return [];
  const columns = ["study", "result", "trials", "trust", "weight", "verdict"];
  const verdict = study => VERDICTS[study.verdict] + (study.lacks ? `; says nothing of ${study.lacks.join(", ")}` : "");
  return [
    heading("Earlier studies", "Trust is the probability that a study ranks settings as the results here do; it starts at 70%. Weight is its share of what the model takes from them all. Studies that say the same share a weight."),
    plainTable(columns, d3.sort(belief.earlier, study => -study.weight).map(study =>
      [study.name, study.result, study.trials.toLocaleString("en"), percent(study.trust), percent(study.weight), verdict(study)])),
  ];
}

function prospectsView(page) {
  const {history, belief} = page;
  if (!belief?.prospects) return [];
  const table = ({parameter, untried, best}) => el("div", {},
    plainTable([history.parameters[parameter].name, `predicted ${history.results[0]} (95% interval)`],
      best.map(({value, predicted: [estimate]}) => [setting(value), withInterval(estimate)])),
    untried > best.length && paragraph(`The best ${best.length} of ${untried.toLocaleString("en")} untried`, "soft"));
  return [
    heading("Not yet tried", `What the descriptors suggest of categories that have no result, with the other parameters ${asIn(history, belief, belief.through)}.`),
    guessNotice(page, 0), el("div", {className: "grid"}, belief.prospects.map(table)),
  ];
}
