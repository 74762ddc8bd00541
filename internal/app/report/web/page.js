// Page lays out the views of one study, and keeps the reader's choices as the study changes.

const NARROWEST = 200;
const VIEWS = {
  header: headerView, answer: answerView, simplified: simplifiedView, workloads: workloadsView, context: contextView, progress: progressView, curves: curvesView,
  front: tradeOffView, failures: failuresView, withheld: withheldView, importance: importanceView, slices: slicesView, room: roomView, whatif: whatIfView,
  contour: contourView, prospects: prospectsView, optimum: optimumView, earlier: earlierView, trust: trustView, parallel: parallelView, trials: tableView,
};

class Page {
  history;
  belief;
  // behind says that the history has changed since the belief.
  behind = false;
  // rowAction, if set, gives a control for a trial's row in the table.
  rowAction;
  // With no firstRow, the table opens at the trial that is sought, or else at its start.
  choices = {result: 0, sortBy: 0, descending: false, firstRow: null, search: "", brushes: new Map(), limits: {}, tolerances: {}, whatIf: new Map()};
  parts = Object.fromEntries(Object.keys(VIEWS).map(id => [id, el(id === "header" ? "header" : "section", {id})]));

  constructor(main) {
    main.replaceChildren(...Object.values(this.parts));
    addEventListener("beforeprint", () => this.choose({printing: true}, "trials"));
    addEventListener("afterprint", () => this.choose({printing: false}, "trials"));
    let width = main.clientWidth;
    addEventListener("resize", () => {
      if (this.history && width !== main.clientWidth) this.render();
      width = main.clientWidth;
    });
  }

  choose(choices, ...ids) {
    Object.assign(this.choices, choices);
    (ids.length ? ids : Object.keys(VIEWS)).forEach(id => this.draw(id));
  }

  // render draws some parts, or all. It passes over one whose menu may be open, or whose slider is held, until the focus leaves it.
  render(...ids) {
    for (const id of ids.length ? ids : Object.keys(VIEWS)) {
      const held = this.parts[id].querySelector("select:focus, input[type=range]:active");
      if (held) held.onblur = () => setTimeout(() => this.render(id));
      else this.draw(id);
    }
  }

  draw(id) {
    const part = this.parts[id];
    // The part keeps its height until its charts are drawn, or the page would scroll.
    part.style.minHeight = `${part.offsetHeight}px`;
    const scrolled = part.querySelector(".scroll")?.scrollLeft, refocus = focusKeeper(part);
    part.replaceChildren(...VIEWS[id](this).flat(Infinity).filter(Boolean));
    [...part.querySelectorAll("figure")].map(figure => [figure, Math.max(figure.clientWidth, NARROWEST)]).forEach(([figure, width]) => figure.draw(width));
    part.querySelector(".scroll")?.scrollTo(scrolled, 0);
    part.style.minHeight = "";
    refocus();
  }
}

// focusKeeper returns a function that gives the focus back, once a part is redrawn, to the control
// that takes the place of the one which has it now: that of the same name or, failing that, the same position.
function focusKeeper(part) {
  const controls = () => [...part.querySelectorAll("a, button, input, select, textarea, summary, [tabindex]")];
  const focused = document.activeElement, position = controls().indexOf(focused), {selectionStart, selectionEnd} = focused;
  return () => {
    if (position < 0 || document.activeElement === focused) return;
    const now = controls(), heir = focused.name && now.find(control => control.name === focused.name) || now[position];
    (heir && !heir.disabled ? heir : now.findLast(control => !control.disabled))?.focus({preventScroll: true});
    if (selectionStart != null && heir?.name === focused.name && heir.selectionStart != null) heir.setSelectionRange(selectionStart, selectionEnd);
  };
}
