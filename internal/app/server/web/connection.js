// Requests to the server, and what the page says when it does not answer.

const main = document.querySelector("main");
const pause = milliseconds => new Promise(resume => setTimeout(resume, milliseconds));
// A poll that has had no answer for SLOW milliseconds is reported. After HUNG it is given up, with every other request.
const SLOW = 4000, HUNG = 20_000;
const SILENCE = "The server does not answer. What you have typed is kept.";
let tokenGiven, outage = new AbortController();

// request returns the server's answer, null if it has none, and throws its refusal. An error with no status is a lost answer.
async function request(path, body) {
  const token = sessionStorage.getItem("token");
  const lost = () => { throw new Error(body ? "No answer came from the server. It is safe to try again." : SILENCE); };
  const response = await fetch("dashboard/" + path, {
    method: body ? "POST" : "GET", body: JSON.stringify(body), signal: outage.signal,
    headers: {"Content-Type": "application/json", ...token && {Authorization: `Bearer ${token}`}},
  }).catch(lost);
  if (response.status === 401) {
    await (tokenGiven ??= askForToken(token != null));
    return request(path, body);
  }
  const answer = response.status === 204 ? null : await response.json().catch(lost); // A proxy's page of error is no JSON.
  if (!response.ok) throw Object.assign(new Error(sentence(answer.detail)), {status: response.status});
  return answer;
}

// sentence gives a capital only to common words: a text may open with a name, such as pH.
const sentence = text => (/^(the|there|this|no|nothing|trial|it|another) /.test(text) ? text[0].toUpperCase() + text.slice(1) : text) + (/[.?\n]$/.test(text) ? "" : ".");

function askForToken(refused) {
  const input = el("input", {type: "password", name: "token", required: true, pattern: "\\s*[!-~]+\\s*"});
  const form = el("form", {className: "fields"}, labeled("Token", input), el("button", {className: "main"}, "Open"));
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

// Trouble is shown at the top of the window, and over the foot of the form in use. Neither moves anything.
const banner = document.body.appendChild(el("p", {id: "trouble", className: "problem", role: "alert"}));
const nearby = el("p", {className: "problem nearby", ariaHidden: "true"});
document.addEventListener("focusin", () => showTrouble(banner.textContent));

function showTrouble(text) {
  if (banner.textContent !== text) banner.textContent = nearby.textContent = text;
  const form = document.activeElement?.form;
  if (!text) nearby.remove();
  else if (form && nearby.parentNode !== form) form.append(nearby);
}

// poll is request for the question that a page asks again and again.
async function poll(path) {
  const hangUp = () => {
    outage.abort();
    outage = new AbortController();
  };
  const timers = [setTimeout(() => tokenGiven || showTrouble(SILENCE), SLOW), setTimeout(() => tokenGiven || hangUp(), HUNG)];
  try {
    const answer = await request(path);
    showTrouble("");
    return answer;
  } catch (error) {
    showTrouble(error.message);
    throw error;
  } finally {
    timers.forEach(clearTimeout);
  }
}

// keepUp calls update for good while the page is in view. It rests for longer than an update
// takes, so that a watched study leaves most of the cores to its search.
async function keepUp(update, rest, longestRest = rest) {
  for (;;) {
    const start = performance.now();
    const answered = document.hidden || await update().then(() => true, () => false);
    await pause(answered ? Math.max(rest, Math.min(3 * (performance.now() - start), longestRest)) : 1000);
  }
}
