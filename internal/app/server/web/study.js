// StudyPage is one study, kept up to date: the forms first, where nothing pushes them about, and then the report's views.

class StudyPage {
  about;
  memory;
  // editing is the form that is open over the page, if any.
  editing;
  version = "";
  believed = "";
  updating = Promise.resolve();

  constructor(name) {
    document.title = `${name} · lode`;
    Object.assign(this, {name, path: encodeURIComponent(name), views: new Page(main)});
    [this.changes, this.batch, this.tools, this.supplies] = [new Changes(this), new Batch(this), this.toolbar(), new ActionForm({id: "tables"})];
    this.firstChoices = {...this.views.choices, descending: true};
    this.views.rowAction = ({number}) => Object.assign(button(`edit ${number}`, "Edit", () => openEditor(this, number)), {className: "edit", ariaLabel: `Edit trial ${number}`});
    this.top = el("div", {}, this.views.parts.header);
    this.fault = el("p", {id: "fault", className: "problem"});
    this.batch.section.hidden = true;
    main.prepend(this.tools.element, this.top, this.fault, el("section", {hidden: true}, this.supplies.element), this.batch.section);
    main.append(this.changes.section);
    addEventListener("resize", () => this.top.style.minHeight = "");
    keepUp(() => this.refresh().then(() => this.batch.recover()), 1000, 3000);
    keepUp(() => this.believe(), 500, 60_000);
  }

  get history() { return this.views.history; }

  // act sends a request about the study, and ends once the page shows what has become of the study.
  async act(route, body, taken) {
    try {
      const deed = await request(`${this.path}/${route}`, body);
      taken?.();
      await this.refresh().catch(() => {}); // The action is done all the same.
      return deed;
    } catch (error) {
      if (error.status) await this.refresh().catch(() => {});
      throw error;
    }
  }

  // refresh makes one update at a time, so that an old answer never replaces a newer.
  refresh() {
    return this.updating = this.updating.catch(() => {}).then(async () => {
      const answer = await poll(`${this.path}/history?known=${encodeURIComponent(this.version)}`);
      if (answer && this.about && answer.about.created !== this.about.created) return location.reload(); // It was started afresh.
      if (answer) steadily(() => this.show(answer));
    });
  }

  show({version, about, history}) {
    const edited = about.edition !== this.about?.edition, first = !this.about;
    this.version = version;
    this.memory ??= new Memory(this.name, about.created);
    // Under a faulty definition the forms stay as they were.
    this.about = history ? about : {...this.about, ...about};
    this.fault.textContent = about.fault && (about.missing ? "" : `The study cannot be used until this is mended: ${about.fault}`) || "";
    if (edited) this.listTables(about);
    if (!history) return this.history || this.views.parts.header.replaceChildren(el("h1", {}, this.name));
    // A belief and the reader's choices go by the places of parameters and results, which an edit may change.
    Object.assign(this.views, {history, behind: true}, edited && {belief: null, choices: structuredClone(this.firstChoices)});
    this.batch.section.hidden = false;
    this.batch.update();
    this.editing?.update();
    this.editLink.hidden = !about.editable;
    this.render(...edited ? [] : ["header", "answer", "progress", "curves", "failures", "parallel", "trials"]);
    if (first) this.greet();
  }

  // greet shows the changes so far, with that which the form of the study has just made.
  greet() {
    const deed = JSON.parse(sessionStorage.getItem("deed"));
    sessionStorage.removeItem("deed");
    this.changes.render();
    if (deed) this.changes.announce(this.tools, deed);
  }

  async believe() {
    const current = () => this.version.split(" ")[0];
    if (!this.history || this.about.fault || this.believed === current()) return;
    const answer = await request(`${this.path}/belief`).catch(error => {
      if (!error.status || error.status === 503) throw error;
      return {version: current(), belief: {absence: {verdict: "The model cannot be fitted", reason: error.message}}};
    });
    await this.refresh();
    if (!answer.version.startsWith(this.about.edition + ".")) return;
    [this.believed, this.views.belief, this.views.behind] = [answer.version, answer.belief, answer.version !== current()];
    steadily(() => this.render());
  }

  // render lets the header grow but not shrink: at the top of the page, no scrolling could make up for that.
  render(...ids) {
    this.views.render(...ids);
    this.top.style.minHeight = `${this.top.offsetHeight}px`;
  }

  toolbar() {
    const form = new ActionForm({id: "tools"});
    this.editLink = el("a", {className: "button", href: `?study=${this.path}&edit`, hidden: true}, "Edit study");
    form.element.append(el("nav", {}, el("a", {href: "."}, "All studies"), el("span", {className: "group"},
      button("download", "Download workbook", () => form.run("Writing the workbook…", async () => {
        const workbook = await request(`${this.path}/workbook`);
        saveFile(workbook);
        form.say(`Downloaded ${workbook.name}. Results typed into it can be uploaded here.`);
      })),
      filePicker(form, "results", "Upload results", async workbook => this.changes.announce(form, await this.act("workbook", workbook))),
      this.editLink)), form.status);
    return form;
  }

  // listTables offers to upload the tables that the study names. One that can be edited here has them in its form.
  listTables({tables, missing, editable}) {
    const form = this.supplies, refocus = focusKeeper(form.element);
    form.element.parentNode.hidden = !tables || editable && !missing;
    form.element.replaceChildren(el("h2", {}, "Tables that the study names"),
      paragraph(missing ? "The server reads no table from its disk. It can suggest trials once these are uploaded. For an earlier study, upload its workbook."
        : "The server goes by the uploaded copies. Replace one when it changes.", missing ? "notice" : "soft"),
      el("div", {className: "fields"}, (tables ?? []).map(name => filePicker(form, `table ${name}`, `${missing?.includes(name) ? "Upload" : "Replace"} ${name}`,
        async ({data}) => this.changes.announce(form, await this.act("tables", {name, data}))))),
      form.status);
    refocus();
  }
}
