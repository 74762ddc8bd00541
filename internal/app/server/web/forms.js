// TrialForms is where a person asks for suggestions and enters results. A form outlives
// the updates of the page, so that nothing half typed is lost.

const MOST_FORMS = 100;

class TrialForms {
  forms = new Map();
  list = el("div", {});
  more = paragraph("", "soft");
  problem = el("p", {className: "problem", role: "alert"});

  // post sends a request about the study, and resolves once the page shows its effect.
  constructor(post) {
    this.post = post;
    const count = el("input", {type: "number", name: "count", min: 1, max: 1000, value: 1, required: true});
    // The key changes only after an answer, so trying again after a lost one reserves nothing more.
    const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
    let requestKey = newKey();
    const ask = this.form("controls", this.problem, async () => {
      const trials = await post("ask", {count: count.valueAsNumber, key: requestKey});
      requestKey = newKey();
      if (trials.length === 0) throw new Error("Every point of the space has been tried or suggested.");
    }, el("label", {}, "Suggestions ", count), el("button", {className: "main", name: "ask"}, "Suggest"));
    this.element = el("section", {id: "next"}, heading("Next trials"), ask, this.problem, this.list, this.more);
  }

  form(className, problem, submit, ...children) {
    const form = el("form", {className}, children);
    form.onsubmit = async event => {
      event.preventDefault();
      const buttons = form.querySelectorAll("button");
      buttons.forEach(button => button.disabled = true);
      problem.textContent = "";
      await submit(event.submitter.name).catch(error => problem.textContent = error.message);
      buttons.forEach(button => button.disabled = false);
    };
    return form;
  }

  update(history) {
    const pending = history.trials.filter(trial => trial.state === "pending"), shown = pending.slice(0, MOST_FORMS);
    for (const [number, form] of this.forms) {
      if (shown.some(trial => trial.number === number)) continue;
      form.remove();
      this.forms.delete(number);
    }
    for (const trial of shown.filter(trial => !this.forms.has(trial.number))) {
      this.forms.set(trial.number, this.list.appendChild(this.trialForm(history, trial)));
    }
    this.more.textContent = pending.length > shown.length ? `${pending.length - shown.length} more are pending.` : "";
  }

  trialForm(history, {number, params}) {
    const names = history.results.slice(0, history.modeled), problem = el("p", {className: "problem", role: "alert"});
    const inputs = names.map((_, i) => el("input", {required: i < history.objectives.length, autocomplete: "off"}));
    const reason = el("input", {name: "reason", placeholder: "reason", ariaLabel: "Why it failed"});
    const outcome = state => {
      if (state !== "complete") return state === "failed" ? {state, reason: reason.value} : {state};
      return {results: Object.fromEntries(inputs.flatMap((input, i) => input.value.trim() ? [[names[i], typedNumber(names[i], input.value)]] : []))};
    };
    return this.form("trial", problem, async state => this.post("tell", {number, ...outcome(state)}),
      el("p", {}, el("b", {}, `Trial ${number}: `),
        history.parameters.flatMap(({name}, i) => params[i] == null ? [] : `${name} = ${setting(params[i])}`).join(", ")),
      el("div", {className: "controls"},
        names.map((name, i) => el("label", {}, name + " ", inputs[i])),
        el("button", {className: "main", name: "complete"}, "Save"),
        el("span", {}, reason, " ", el("button", {name: "failed", formNoValidate: true}, "It failed")),
        el("button", {name: "canceled", formNoValidate: true}, "Set aside")),
      problem);
  }
}

// typedNumber refuses a comma, which a number field would drop or read by the browser's language.
function typedNumber(name, text) {
  if (!Number.isFinite(Number(text))) throw new Error(`${name}: expected a number with a decimal point and no unit, not "${text}".`);
  return Number(text);
}
