// Batch is where a person asks for suggestions, and finds the form of each trial that waits for them.

const MOST_FORMS = 100;

// wholeNumber returns nothing for a blank field.
function wholeNumber(label, input) {
  const text = input.value.trim();
  if (text && !/^\d{1,4}$/.test(text)) throw new Error(`${label}: expected a whole number from 1 to 1,000, not "${text}".`);
  return text ? Number(text) : undefined;
}

class Batch extends ActionForm {
  forms = new Map();
  count = textField("count", "", {inputMode: "numeric", placeholder: "1"});
  plate = textField("plate", "", {placeholder: "4x6", oninput: () => this.count.placeholder = this.plate.value ? "a plateful" : "1"});
  copies = textField("copies", "", {inputMode: "numeric", placeholder: "1"});
  repeat = textField("repeat", "", {placeholder: "best, 7"});
  context = el("span", {className: "readings"});
  same = el("div", {className: "choices"});
  where = textField("where", "", {placeholder: 'solvent != "DMF"'});
  budget = paragraph("", "soft budget");
  list = el("div", {});
  more = paragraph("", "soft");
  section = el("section", {id: "next"}, heading("Next trials"), this.budget, this.element, this.list, this.more);
  // key names the next request, so that trying again reserves nothing more. unanswered says that its answer was lost.
  key = newKey();
  unanswered = false;

  constructor(study) {
    super({id: "suggest"}, () => this.suggest());
    this.study = study;
    this.element.append(
      el("div", {className: "fields"}, labeled("How many", this.count), this.context, el("button", {className: "main", name: "ask"}, "Suggest")),
      el("details", {}, el("summary", {}, "Options for this batch"),
        el("fieldset", {}, el("legend", {}, "The same throughout, or within each column of a plate"), this.same),
        el("div", {className: "fields"},
          labeled("Plate", this.plate), labeled("Copies of each", this.copies), labeled("Repeat trials", this.repeat), labeled("Only where", this.where, "wide"))),
      this.status);
  }

  suggest() {
    return this.run("Choosing…", async () => {
      const inputs = part => [...part.querySelectorAll("input")];
      const wanted = {
        count: wholeNumber("How many", this.count), key: this.key, where: [this.where.value.trim()].filter(Boolean),
        plate: this.plate.value.trim(), copies: wholeNumber("Copies of each", this.copies), repeat: this.repeat.value.split(/[\s,;]+/).filter(Boolean),
        same: inputs(this.same).filter(box => box.checked).map(box => box.value),
        context: Object.fromEntries(inputs(this.context).map(input => [input.dataset.parameter, input.value])),
      };
      this.unanswered = false;
      this.finish(await this.study.act("suggest", wanted).catch(error => {
        this.unanswered = !error.status;
        throw error;
      }));
    });
  }

  // recover finds out whether a request whose answer was lost had its effect.
  async recover() {
    const {key} = this, deed = this.unanswered && await request(`${this.study.path}/suggested`, {key});
    if (deed && this.unanswered && key === this.key) this.finish(deed);
  }

  finish(deed) {
    [this.key, this.unanswered] = [newKey(), false];
    const {budget, used} = this.study.about;
    this.study.changes.announce(this, deed, used > budget && warning(`The study is now ${counted(used - budget, "trial")} past its budget.`),
      this.isRun() && warning("This comes out of the budget of lode run, which will not run it. Undo gives it back."));
    steadily(() => this.clear(() => true));
  }

  isRun() { return this.study.about.commanded || this.study.history.trials.some(trial => trial.state === "running" && !trial.interrupted); }

  update() {
    const {history, about, memory} = this.study;
    if (this.edition !== (this.edition = JSON.stringify(history.parameters.map(({name, role}) => [name, role])))) this.layOut(history.parameters);
    this.budget.textContent = (about.budget ? `${about.used} of a budget of ${counted(about.budget, "trial")} used. ` : "") +
      (this.isRun() ? "Trials suggested here come out of the budget of lode run." : "");
    this.forms.forEach(form => form.update());
    if (!this.list.matches(":hover, :focus-within")) this.clear(form => !form.touched);
    const drafts = new Set(memory.keys());
    const waiting = history.trials.filter(trial => !this.forms.has(trial.number) &&
      (trial.state === "pending" || trial.interrupted || drafts.has(draftKey(trial.number)) && this.study.editing?.number !== trial.number));
    const room = Math.max(MOST_FORMS - [...this.forms.values()].filter(form => awaitsOutcome(form.trial)).length, 0);
    for (const {number} of waiting.slice(0, room)) {
      this.forms.set(number, new TrialForm(this.study, number));
      this.list.append(this.forms.get(number).element);
    }
    this.more.textContent = waiting.length > room ? `${counted(waiting.length - room, "further trial")} will follow these.` : "";
  }

  // clear removes some of the forms that nobody needs any more.
  clear(may) {
    for (const [number, form] of this.forms) {
      if (form.trial.state === "pending" || form.trial.interrupted || form.draft || form.busy || !may(form)) continue;
      form.element.remove();
      this.forms.delete(number);
    }
  }

  layOut(parameters) {
    this.context.replaceChildren(...parameters.filter(({role}) => role === "context").map(({name}) => {
      const input = textField(`given ${name}`, "", {placeholder: "as last"});
      input.dataset.parameter = name;
      return labeled(`Today's ${name}`, input);
    }));
    this.same.replaceChildren(...parameters.filter(({role}) => !role).map(({name}) => el("label", {}, el("input", {type: "checkbox", name: "same", value: name}), name)));
  }
}
