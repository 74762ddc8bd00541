// The dashboard: the list of studies, or with ?study=NAME one of them, kept up to date.

const main = document.querySelector("main");
const connection = el("p", {className: "problem", role: "status"});
const pause = milliseconds => new Promise(resume => setTimeout(resume, milliseconds));
let tokenGiven;

// request returns the server's answer, null if it has none, and throws its refusal.
async function request(path, body) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(path, {
    method: body ? "POST" : "GET", body: JSON.stringify(body),
    headers: {"Content-Type": "application/json", ...token && {Authorization: `Bearer ${token}`}},
  }).catch(() => { throw new Error("The server does not answer."); });
  if (response.status === 401) {
    await (tokenGiven ??= askForToken(token != null));
    return request(path, body);
  }
  const answer = response.status === 204 ? null : await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.detail), {status: response.status});
  return answer;
}

function askForToken(refused) {
  const input = el("input", {type: "password", name: "token", required: true, pattern: "\\s*[!-~]+\\s*"});
  const form = el("form", {className: "controls"}, el("label", {}, "Token ", input), el("button", {className: "main"}, "Open"));
  const section = el("section", {id: "token"}, heading(refused ? "That token is wrong" : "This server needs its token"), form);
  main.prepend(section);
  input.focus();
  return new Promise(given => form.onsubmit = event => {
    event.preventDefault();
    sessionStorage.setItem("token", input.value.trim());
    section.remove();
    tokenGiven = null;
    given();
  });
}

// keepUp calls update for good while the page is in view. It rests for longer than an update
// takes, so that a watched study leaves most of the cores to its search.
async function keepUp(update, rest) {
  for (;;) {
    const start = performance.now();
    if (!document.hidden) await update().catch(error => { if (error.status !== 503) connection.textContent = error.message; });
    await pause(Math.max(rest, Math.min(3 * (performance.now() - start), 60_000)));
  }
}

function showStudies() {
  const section = el("section", {id: "studies"});
  main.replaceChildren(el("header", {}, el("h1", {}, "Studies"), paragraph("", "soft")), connection, section);
  let shown;
  keepUp(async () => {
    const studies = [];
    for (let more; (more = await request(`v1/studies?after=${encodeURIComponent(studies.at(-1)?.name ?? "")}`)).length;) studies.push(...more);
    connection.textContent = "";
    if (shown === (shown = JSON.stringify(studies))) return;
    const states = ["complete", "failed", "running", "pending"];
    const row = ({name, objectives, trials}) => el("tr", {},
      el("td", {}, el("a", {href: `?study=${encodeURIComponent(name)}`}, name)), el("td", {}, objectives.join(", ")),
      states.map(state => el("td", {className: "number"}, String(trials[state] ?? 0))));
    section.replaceChildren(studies.length === 0
      ? paragraph("This database has no study yet. lode run, lode ask and the API each create one.")
      : el("div", {className: "scroll"}, el("table", {},
        el("tr", {}, el("th", {}, "study"), el("th", {}, "objectives"), states.map(state => el("th", {className: "number"}, state))), studies.map(row))));
  }, 2000);
}

function showStudy(name) {
  document.title = `${name} · lode`;
  const page = new Page(main), path = encodeURIComponent(name);
  page.choices.descending = true;
  let version = "", believed = "", updating = Promise.resolve();
  const forms = new TrialForms(async (verb, body) => {
    const answer = await request(`v1/studies/${path}/${verb}`, body);
    await updateHistory();
    return answer;
  });
  // One update at a time, so that an old answer never replaces a newer.
  const updateHistory = () => updating = updating.catch(() => {}).then(async () => {
    const answer = await request(`dashboard/${path}/history?known=${version}`);
    connection.textContent = "";
    if (!answer) return;
    if (page.history && answer.version.split(".")[0] !== version.split(".")[0]) return location.reload(); // The study was edited.
    [version, page.history, page.behind] = [answer.version, answer.history, true];
    if (!forms.element.isConnected) page.parts.answer.after(forms.element);
    forms.update(page.history);
    page.render("header", "answer", "progress", "trials");
  });
  main.prepend(el("nav", {}, el("a", {href: "."}, "All studies")), connection);
  updateHistory().catch(() => {}).then(() => {
    keepUp(updateHistory, 1000);
    keepUp(async () => {
      if (believed === version) return;
      const answer = await request(`dashboard/${path}/belief`);
      await updateHistory();
      [believed, page.belief, page.behind] = [answer.version, answer.belief, answer.version !== version];
      page.render();
    }, 500);
  });
}

const chosenStudy = new URLSearchParams(location.search).get("study");
if (chosenStudy) showStudy(chosenStudy);
else showStudies();
