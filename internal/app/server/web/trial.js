// TrialForm takes a trial's outcome, and mends it afterwards. It keeps its size and its buttons in every state, and what is typed
// in it outlives the page.

const awaitsOutcome = trial => trial.state === "pending" || trial.state === "running";
const draftKey = number => `trial ${number}`;

class TrialForm extends ActionForm {
  settings = el("dl", {});
  readings = el("span", {className: "readings"});
  reason = textField("reason", "", {maxLength: 10_000, spellcheck: true});
  inputs = new Map();

  constructor(study, number) {
    super({className: "trial", ariaLabel: `Trial ${number}`}, state => this.record(state ?? "complete"));
    Object.assign(this, {study, number});
    this.element.dataset.number = number;
    const failed = el("button", {name: "failed"}, "It failed");
    this.reason.onkeydown = event => {
      if (event.key !== "Enter" || event.isComposing || !this.reason.value.trim()) return;
      event.preventDefault();
      this.element.requestSubmit(failed);
    };
    this.element.oninput = () => this.keepDraft();
    this.element.append(el("div", {className: "point"}, el("h3", {}, `Trial ${number}`), this.settings),
      el("div", {className: "fields"},
        el("span", {className: "group"}, this.readings, el("button", {className: "main", name: "complete"}, "Save")),
        el("span", {className: "group"}, labeled("Why it failed", this.reason, "wide"), failed, el("button", {name: "canceled"}, "Set aside"))),
      this.status);
    this.update();
  }

  get trial() { return this.study.history.trials[this.number]; }

  get draft() { return this.study.memory.get(draftKey(this.number)); }

  // stored returns what the study holds for each field. The reason goes by the empty name, which no result has.
  stored() {
    const {trial} = this, {history, about} = this.study;
    const value = ({name, context}) => context
      ? setting(trial.params[history.parameters.findIndex(parameter => parameter.name === name)])
      : typedReading(history, trial, name);
    return new Map([["", trial.state === "failed" ? trial.reason ?? "" : ""], ...about.fields.map(field => [field.name, value(field)])]);
  }

  update() {
    const {trial} = this, {history, about} = this.study, stored = this.stored();
    if (this.layout !== (this.layout = JSON.stringify(about.fields))) this.layOut(about.fields);
    const settings = [["ID", trial.text?.lode_id], ["well", trial.text?.lode_well]].filter(([, text]) => text).concat(
      history.parameters.flatMap(({name, role}, i) => trial.params[i] == null || role === "context" ? [] : [[name, setting(trial.params[i])]]));
    if (this.point !== (this.point = JSON.stringify(settings))) {
      this.settings.replaceChildren(...settings.map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))));
    }
    if (this.shown === (this.shown = JSON.stringify([trial.state, trial.interrupted, [...stored], this.layout]))) return;
    // A result that was taken back, or whose trial was set aside, stays in its field.
    const draft = new Map(this.draft), setAside = trial.state === "canceled" || trial.state === "declined";
    for (const [name, input] of this.inputs) {
      const text = draft.get(name) ?? (stored.get(name) || (awaitsOutcome(trial) || setAside ? input.value : ""));
      if (input.value !== text) input.value = text;
    }
    if (!setAside) this.keepDraft();
    this.element.dataset.state = trial.state;
    this.say(this.describe(stored), this.afterthoughts());
  }

  layOut(fields) {
    const refocus = focusKeeper(this.readings);
    this.inputs = new Map([["", this.reason], ...fields.map(({name}) => [name, textField(`result ${name}`)])]);
    this.readings.replaceChildren(...fields.map(({name}) => labeled(name, this.inputs.get(name))));
    refocus();
  }

  // keepDraft remembers the fields that differ from what is stored.
  keepDraft() {
    const stored = this.stored(), draft = [...this.inputs].map(([name, input]) => [name, input.value]).filter(([name, text]) => text.trim() !== stored.get(name));
    this.study.memory.set(draftKey(this.number), draft.length ? draft : null);
  }

  describe(stored) {
    if (this.trial.interrupted) return "Its run was interrupted. The next lode run takes it up, unless you end it here.";
    const readings = this.study.about.fields.filter(({name, context}) => !context && stored.get(name)).map(({name}) => `${name} = ${stored.get(name)}`);
    return {
      running: "A run is working on it.", complete: `Saved: ${readings.join(", ")}.`, failed: "Recorded as failed.", pruned: "Pruned.",
      canceled: "Set aside.", declined: "Set aside, never to be suggested again.",
    }[this.trial.state];
  }

  afterthoughts() {
    if (this.trial.state === "pending") return this.trial.reason && warning(this.trial.reason);
    if (this.trial.state === "canceled") return button("declined", "Do not suggest it again", () => this.record("declined"));
    const stored = this.stored(), blank = this.study.about.fields.filter(({name, context}) => !context && !stored.get(name)).map(({name}) => name);
    return this.trial.state === "complete" && blank.length > 0 &&
      warning(`No ${blank.join(" or ")} was given, and the study goes by it. Add it here once you have it.`);
  }

  record(state) {
    return this.run("Saving…", async () => {
      const reason = this.reason.value.trim();
      if (state === "complete" && reason && reason !== this.stored().get("")) {
        throw new Error('You gave a reason for failing. Press "It failed", or clear the reason to save the result.');
      }
      const typed = new Map([...this.inputs].map(([name, input]) => [name, input.value]));
      const deed = await this.study.act("record", {number: this.number, state, reason, typed: Object.fromEntries(typed), correct: !awaitsOutcome(this.trial)},
        () => this.forget(typed));
      this.study.changes.announce(this, deed, this.afterthoughts());
    });
  }

  // forget drops from the draft what the server has taken. Whatever was typed since stays.
  forget(sent) {
    const draft = (this.draft ?? []).filter(([name, text]) => text !== sent.get(name));
    this.study.memory.set(draftKey(this.number), draft.length ? draft : null);
    this.touched = true;
  }
}

// typedReading keeps every digit of a number, and the text of a reading such as "<0.05".
const typedReading = (history, trial, name) => {
  const number = trial.results[history.results.indexOf(name)];
  return number == null ? "" : Object.hasOwn(trial.text ?? {}, name) ? trial.text[name] : String(number);
};

// openEditor shows the form of any trial over the page.
function openEditor(study, number) {
  const form = study.editing = new TrialForm(study, number);
  const dialog = el("dialog", {id: "mend", ariaLabel: `Edit trial ${number}`}, form.element, button("close", "Close", () => dialog.close()));
  dialog.onclose = () => {
    if (!awaitsOutcome(form.trial)) study.memory.set(draftKey(number), null);
    study.editing = null;
    dialog.remove();
    document.getElementsByName(`edit ${number}`)[0]?.focus({preventScroll: true});
  };
  document.body.appendChild(dialog).showModal();
}
