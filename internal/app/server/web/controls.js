// What every form is made of.

const labeled = (label, control, className = "") => el("label", {className}, el("span", {}, label), control);
const textField = (name, value = "", properties = {}) =>
  el("input", {name, value, autocomplete: "off", autocapitalize: "off", spellcheck: false, ...properties});
const button = (name, label, onclick) => el("button", {type: "button", name, onclick}, label);

// The second click of a double-click would repeat the action, or land on whatever has taken the button's place.
document.addEventListener("click", event => {
  if (event.detail < 2 || !event.target.closest("form button")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

// For so many milliseconds after an action began, its form takes no other.
const SETTLING = 600;

// ActionForm is a form that does one thing at a time, and says what came of it in a line of its own.
class ActionForm {
  status = el("div", {className: "status", role: "status"});

  constructor(properties, submit) {
    this.element = el("form", {noValidate: true, ...properties});
    this.element.onsubmit = event => {
      event.preventDefault();
      submit?.(event.submitter?.name);
    };
  }

  get busy() { return this.element.ariaDisabled === "true"; }

  // run leaves the buttons enabled, as a disabled one would lose the keyboard's focus.
  async run(waiting, action) {
    if (this.busy) return;
    const settled = pause(SETTLING);
    this.element.ariaDisabled = "true";
    this.say(waiting);
    try {
      await action();
      await settled;
    } catch (error) {
      this.say(el("span", {className: "problem"}, error.message));
    }
    this.element.ariaDisabled = null;
  }

  say(...children) {
    const hadFocus = this.status.contains(document.activeElement);
    steadily(() => this.status.replaceChildren(...children.flat(Infinity).filter(Boolean)));
    if (hadFocus) this.element.querySelector("button")?.focus({preventScroll: true});
  }
}

const warning = text => el("span", {className: "notice"}, text);

// steadily makes a change to the page, and scrolls so that what the person is using or reading stays where it was.
function steadily(change) {
  const top = element => element.getBoundingClientRect().top;
  const inView = element => element?.getBoundingClientRect().bottom > 0 && top(element) < innerHeight;
  const sections = scrollY > 0 ? main.querySelectorAll("section") : [];
  const anchors = [document.activeElement?.closest("main form"), main.querySelector("form:hover"), ...sections].filter(inView);
  const tops = anchors.map(top);
  change();
  const kept = anchors.findIndex(anchor => anchor.offsetHeight > 0);
  if (kept >= 0 && top(anchors[kept]) !== tops[kept]) scrollBy(0, top(anchors[kept]) - tops[kept]);
}

// Memory keeps things in this browser, for one study. What the browser has no room for lasts until the page is closed.
class Memory {
  unsaved = new Map();

  constructor(study, created) { this.prefix = `lode ${created} ${study}\n`; }

  get(key) { return this.unsaved.get(key) ?? JSON.parse(localStorage.getItem(this.prefix + key)); }

  set(key, value) {
    this.unsaved.delete(key);
    localStorage.removeItem(this.prefix + key);
    try {
      if (value != null) localStorage.setItem(this.prefix + key, JSON.stringify(value));
    } catch {
      this.unsaved.set(key, value);
    }
  }

  keys() {
    return [...this.unsaved.keys(), ...Object.keys(localStorage).filter(key => key.startsWith(this.prefix)).map(key => key.slice(this.prefix.length))];
  }
}

// In base64, a file of this many bytes fits in a request.
const LARGEST_FILE = 23 << 20;

// filePicker is a button that has its form read a file, and pass it to use as the server takes it.
function filePicker(form, name, label, use) {
  const input = el("input", {type: "file", name, hidden: true, accept: ".xlsx,.xlsm,.csv,.tsv,.txt,.json"});
  input.onchange = async () => {
    const [file] = input.files;
    while (form.busy) await pause(50);
    if (file) await form.run(`Reading ${file.name}…`, async () => use({name: file.name, data: await base64Of(file)}));
    input.value = ""; // The same file may be chosen again, once it is mended.
  };
  return [button(`pick ${name}`, label, () => input.click()), input];
}

function base64Of(file) {
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is larger than the limit of ${LARGEST_FILE >> 20} MB for an upload.`);
  return new Promise((resolve, reject) => Object.assign(new FileReader(), {
    onload() { resolve(this.result.split("base64,")[1] ?? ""); },
    onerror() { reject(new Error(`${file.name} cannot be read.`)); },
  }).readAsDataURL(file));
}

function saveFile({name, data}) {
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(data), letter => letter.charCodeAt(0))]));
  el("a", {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
