// DefinitionForm creates a study, from nothing or from a workbook, or edits one.

const AIMS = [["maximize", "Maximise"], ["minimize", "Minimise"], ["match", "Bring to a target"], ["explore", "Learn everywhere"]];
const KINDS = [["range", "A range"], ["list", "A list"], ["column", "A column of the candidates"]];

const menu = (name, options, chosen) => el("select", {name}, options.map(([value, text]) => el("option", {value, selected: value === chosen}, text)));
const textArea = (name, value = "", placeholder = "") => {
  const area = el("textarea", {name, value, placeholder, spellcheck: false, autocapitalize: "off"});
  (area.oninput = () => area.rows = Math.min(Math.max(area.value.split("\n").length, 1), 8))();
  return area;
};

class DefinitionForm extends ActionForm {
  // tables holds the attached ones by name. taken has every name in use, so that a new table never replaces one that an undo needs.
  tables = new Map();
  taken = new Set();
  workbook = null;
  body = el("div", {});
  remarks = el("ul", {className: "soft"});

  // study is the name of the one to edit, or null.
  constructor(study) {
    super({id: "definition"}, () => this.save());
    this.study = study;
    this.path = study == null ? "studies" : `${encodeURIComponent(study)}/form`;
    const title = study == null ? "New study" : `Edit ${study}`;
    document.title = `${title} · lode`;
    this.element.append(this.body, el("div", {className: "fields"}, el("button", {className: "main", name: "save"}, study == null ? "Create the study" : "Save the study")), this.status);
    this.element.oninput = () => onbeforeunload = event => event.preventDefault();
    main.replaceChildren(el("nav", {}, study == null ? el("a", {href: "."}, "All studies") : el("a", {href: `?study=${encodeURIComponent(study)}`}, "Back to the study")),
      el("header", {}, el("h1", {}, title), paragraph(study == null ? "" : "Its trials stay. A new setting needs, under More, the value that it has had so far: past: 20.", "soft")),
      ...study == null ? [this.starter()] : [], el("section", {}, this.element));
    if (study == null) this.fill({});
    else request(this.path).then(({form, seen}) => this.fill(form, this.seen = seen), error => this.say(el("span", {className: "problem"}, error.message)));
  }

  // starter drafts the form from a table of results.
  starter() {
    const form = new ActionForm({id: "starter"}, () => form.run("Reading…", () => draft(this.read().objectives)));
    const sheet = textField("sheet", "", {placeholder: "guessed"}), again = el("span", {className: "group", hidden: true},
      labeled("Sheet", sheet), el("button", {name: "draft"}, "Draft again, for the aim below"),
      button("detach", "Leave its rows out", () => [this.workbook, again.hidden] = [null, true, form.say("The study will start with no trials.")]));
    const draft = async objectives => {
      const {workbook} = this, {form: drafted, remarks} = await request("draft", {workbook, sheet: sheet.value.trim(), objectives}).catch(error => {
        throw new Error(error.status ? `${error.message}\nChoose the file again once it is mended. If the sheet or the aim was misjudged, type it and draft again.` : error.message);
      });
      if (drafted.candidates) this.tables.set(drafted.candidates, workbook.data);
      this.fill({...drafted, name: this.read().name || workbook.name.replace(/\.\w+$/, "")});
      this.remarks.replaceChildren(...(remarks ?? []).map(remark => el("li", {}, remark)));
      form.say(`Drafted from ${workbook.name}, whose rows will be the first trials. The draft keeps to what you have tried: widen it to what you could try.`);
    };
    form.element.append(el("div", {className: "fields"}, filePicker(form, "workbook", "Choose a workbook or CSV file", workbook => {
      [this.workbook, again.hidden] = [workbook, false];
      return draft([]);
    }), again), form.status, this.remarks);
    return el("section", {}, heading("Start from your results", "A row is an experiment, and a column a setting or a result. With no results yet, fill in the form below."), form.element);
  }

  fill(form) {
    const name = textField("name", form.name, {readOnly: this.study != null}), budget = textField("budget", form.budget, {inputMode: "numeric", placeholder: "none"});
    const constraints = textArea("constraints", form.constraints, "impurity < 2"), more = textArea("more", form.more?.trim(), "derived: {price: 12 * palladium}");
    const objectives = this.rows("objective", "Add an aim", form.objectives ?? [{}], objective => this.objectiveRow(objective));
    const parameters = this.rows("parameter", "Add a setting", form.parameters ?? [{}, {}], parameter => this.parameterRow(parameter, form));
    const candidates = this.attachments("candidates", "Attach a table of candidates", [form.candidates], 1);
    const earlier = this.attachments("earlier", "Attach an earlier study's results", form.learn_from ?? [], Infinity);
    const part = (legend, ...children) => el("fieldset", {}, el("legend", {}, legend), children);
    this.body.replaceChildren(
      el("div", {className: "fields"}, labeled("Name", name, "wide"), labeled("Budget, in trials", budget)),
      part("Aim", objectives.element), part("Settings", parameters.element),
      part("Constraints", labeled("One on each line, on settings or on measured results", constraints, "full")),
      part("What is known", el("div", {className: "fields"}, candidates.element, earlier.element)),
      el("details", {open: Boolean(form.more)}, el("summary", {}, "Further keys of the study file"), labeled("In YAML", more, "full")));
    this.read = () => ({
      name: name.value.trim(), budget: budget.value, constraints: constraints.value, more: more.value,
      objectives: objectives.read(), parameters: parameters.read(), candidates: candidates.read()[0], learn_from: earlier.read(),
    });
  }

  // rows is a list that can grow and shrink. make returns a row's controls, and what reads them.
  rows(kind, label, items, make) {
    const list = el("div", {}), readers = new Map();
    const add = item => {
      const {controls, read} = make(item), row = el("div", {className: `fields row ${kind}`}, controls, button("remove", "Remove", () => {
        row.remove();
        readers.delete(row);
        adder.focus();
      }));
      readers.set(row, read);
      return list.appendChild(row);
    };
    const adder = button(`add ${kind}`, label, () => add({}).querySelector("input").focus());
    items.forEach(add);
    return {element: [list, adder], read: () => [...readers.values()].map(read => read())};
  }

  objectiveRow(objective) {
    const aim = menu("aim", AIMS, objective.aim), name = textField("result", objective.name, {placeholder: "yield"});
    const target = textField("target", objective.target), targeted = labeled("Target", target);
    (aim.onchange = () => targeted.hidden = aim.value !== "match")();
    return {controls: [labeled("To", aim), labeled("Result", name, "wide"), targeted], read: () => ({name: name.value.trim(), aim: aim.value, target: target.value})};
  }

  parameterRow(p, form) {
    const kind = menu("kind", KINDS, p.values || p.descriptors ? "list" : form.candidates && p.name && !p.min ? "column" : "range");
    const name = textField("setting", p.name), [min, max, step] = ["min", "max", "step"].map(key => textField(key, p[key], {className: "short"}));
    const values = textArea("values", p.values, "one on each line"), more = textField("keys", p.more, {placeholder: "role: context"});
    const descriptors = this.attachments("descriptors", "Attach descriptors", [p.descriptors], 1);
    const range = el("span", {className: "group"}, labeled("From", min), labeled("To", max), labeled("Step", step));
    const list = el("span", {className: "group"}, labeled("Values", values), descriptors.element), further = labeled("More", more);
    (kind.onchange = () => [range.hidden, list.hidden, further.hidden] = [kind.value !== "range", kind.value !== "list", kind.value === "column"])();
    const read = () => ({name: name.value, ...{
      range: {min: min.value, max: max.value, step: step.value, more: more.value},
      list: {values: values.value, descriptors: descriptors.read()[0], more: more.value},
    }[kind.value]});
    return {controls: [labeled("Name", name, "wide"), labeled("Takes", kind), range, list, further], read};
  }

  // attachments holds the names of up to so many tables.
  attachments(kind, label, names, most) {
    const chips = el("span", {className: "group"});
    const picker = filePicker(this, kind, label, ({name, data}) => {
      let unique = name;
      for (let copy = 2; this.taken.has(unique); copy++) unique = name.replace(/(\.\w+)?$/, ` (${copy})$1`);
      this.tables.set(unique, data);
      show([...names, unique]);
      this.say("");
    });
    const show = now => {
      (names = now.filter(Boolean)).forEach(name => this.taken.add(name));
      picker[0].hidden = names.length >= most;
      chips.replaceChildren(...names.map(name => button(`detach ${name}`, `Remove ${name}`, () => {
        show(names.filter(other => other !== name));
        picker[0].focus();
      })));
    };
    show(names);
    return {element: el("span", {className: "group"}, chips, picker), read: () => names};
  }

  save() {
    return this.run("Checking…", async () => {
      const form = this.read(), named = [form.candidates, ...form.learn_from, ...form.parameters.map(parameter => parameter.descriptors)];
      const tables = Object.fromEntries([...this.tables].filter(([name]) => named.includes(name)));
      sessionStorage.setItem("deed", JSON.stringify(await request(this.path, {form, tables, workbook: this.workbook, seen: this.seen})));
      onbeforeunload = null;
      location.assign(`?study=${encodeURIComponent(this.study ?? form.name)}`);
    });
  }
}
