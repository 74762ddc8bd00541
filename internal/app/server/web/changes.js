// Changes lists what was done to a study in this browser, and takes any of it back.

const MOST_CHANGES = 50;

class Changes extends ActionForm {
  list = el("ol", {});
  section = el("section", {id: "changes", hidden: true}, heading("Your changes", "Those made in this browser, the latest first."), this.element);

  constructor(study) {
    super({});
    this.study = study;
    this.element.append(this.list, this.status);
  }

  get all() { return this.study.memory.get("changes") ?? []; }

  // announce has a form say what it did, with a button that takes that back.
  announce(form, deed, ...more) {
    const change = deed.undo && {id: newKey(), time: Date.now(), said: deed.said, undo: deed.undo};
    if (change) this.keep([change, ...this.all].slice(0, MOST_CHANGES));
    form.say(el("span", {}, deed.said), change && this.undoButton(form, change), more, deed.warnings?.map(text => warning(sentence(text))));
  }

  undoButton(form, change) {
    const undo = button(`undo ${change.id}`, "Undo", () => form.run("Undoing…", async () => {
      await this.study.act("undo", change.undo);
      if (change.undo.creation != null) return location.assign(".");
      this.keep(this.all.map(other => other.id === change.id ? {...other, undo: null} : other));
      form.say(`Undone: ${change.said}`);
    }));
    return Object.assign(undo, {className: "undo", ariaLabel: `Undo: ${change.said}`});
  }

  keep(changes) {
    this.study.memory.set("changes", changes);
    steadily(() => this.render());
  }

  render() {
    const refocus = focusKeeper(this.list), changes = this.all;
    this.section.hidden = changes.length === 0;
    this.list.replaceChildren(...changes.map(change => el("li", {},
      el("time", {className: "soft"}, new Date(change.time).toLocaleString([], {dateStyle: "medium", timeStyle: "short"})),
      el(change.undo ? "span" : "s", {}, change.said), change.undo ? this.undoButton(this, change) : el("span", {className: "soft"}, "undone"))));
    refocus();
  }
}

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
