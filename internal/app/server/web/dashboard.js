// The dashboard: the list of studies; with ?study=NAME one of them; with ?new, or &edit, the form that defines one.

function showStudies() {
  const place = paragraph("", "soft"), section = el("section", {id: "studies"});
  main.replaceChildren(el("nav", {}, el("h1", {}, "Studies"), el("a", {className: "button main", href: "?new"}, "New study")), place, section);
  let shown;
  keepUp(async () => {
    const answer = await poll("studies");
    if (shown === (shown = JSON.stringify(answer))) return;
    const refocus = focusKeeper(section);
    place.textContent = answer.studies.length ? `In ${answer.place}.` : "";
    section.replaceChildren(...answer.studies.length ? [studiesTable(answer.studies)] : [
      paragraph(`There is no study yet in ${answer.place}.`),
      paragraph('Press "New study" to define one, or to start from a workbook of results. ' +
        "For studies that are elsewhere, start lode serve in their folder, or name their database with --db."),
    ]);
    refocus();
  }, 2000);
}

function studiesTable(studies) {
  const states = ["complete", "failed", "pruned", "running", "interrupted", "pending"]
    .filter(state => state === "complete" || studies.some(({trials}) => trials[state]));
  const row = ({name, objectives, trials}) => el("tr", {},
    el("td", {}, el("a", {name, href: `?study=${encodeURIComponent(name)}`}, name)), el("td", {}, objectives.join(", ")),
    states.map(state => el("td", {className: "number"}, String(trials[state] ?? 0))));
  return el("div", {className: "scroll"}, el("table", {},
    el("tr", {}, el("th", {}, "study"), el("th", {}, "objectives"), states.map(state => el("th", {className: "number"}, state))), studies.map(row)));
}

const query = new URLSearchParams(location.search);
if (query.has("new") || query.has("edit")) new DefinitionForm(query.get("study"));
else if (query.get("study")) new StudyPage(query.get("study"));
else showStudies();
