// Elements and numbers. Text enters the page only as text nodes and properties, never as markup.

function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const paragraph = (text, className = "") => el("p", {className}, text);
const heading = (title, explanation) => [el("h2", {}, title), explanation && paragraph(explanation, "soft")];
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
// own looks up a name of the user's, which may be "constructor".
const own = (object, name) => object && Object.hasOwn(object, name) ? object[name] : undefined;
const percent = d3.format(".0%");
const shortened = (text, most) => text.length > most ? text.slice(0, most - 1) + "…" : text;
// abridged keeps both ends, since long names often differ only at one.
const abridged = (text, most) => text.length > most ? text.slice(0, Math.ceil(most / 2) - 1) + "…" + text.slice(-Math.floor(most / 2)) : text;

// number writes x to some significant digits, with an exponent only if it is very large or small.
// With a trim of "", it keeps the zeros at the end.
function number(x, digits = 4, trim = "~") {
  const size = Math.abs(x);
  return d3.format(size !== 0 && (size < 1e-4 || size >= 1e9) ? `.${digits - 1}${trim}e` : `.${digits}${trim}r`)(x);
}

// rounded writes x as the commands do: to some significant digits, or more if it has more before the point.
function rounded(x, digits = 6) {
  const size = Math.abs(x);
  if (size >= 1 && size < 1e15) digits = Math.max(digits, Math.floor(Math.log10(size)) + 1);
  const short = +x.toPrecision(digits), [leading, exponent] = short.toExponential().split("e");
  return +exponent < -4 || +exponent >= digits ? `${leading}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}` : String(short);
}

// digitsOf an estimate show two of its uncertainty. A gain, which has no sd, gets three.
const digitsOf = ({mean, sd}) => sd == null ? 3 : sd === 0 || mean === 0 ? 6 : Math.min(Math.max(Math.ceil(Math.log10(Math.abs(mean) / sd)) + 2, 4), 12);

const stateOf = trial => trial.interrupted ? "interrupted" : trial.state;
const setting = value => value === "" ? '""' : String(value ?? "");
// brief rounds only a number that is too long for anyone to have chosen it.
const brief = value => typeof value !== "number" || Number.isInteger(value) && Math.abs(value) < 1e21 ? setting(value) : rounded(value, +value.toPrecision(9) === value ? 9 : 6);
const central = estimate => rounded(estimate.mean, digitsOf(estimate));
const between = (estimate, ...ends) => ends.map(end => rounded(end, digitsOf(estimate))).join(" to ");
const interval = estimate => between(estimate, estimate.lower, estimate.upper);
const scatterOf = estimate => [estimate.measurement_lower ?? 0, estimate.measurement_upper ?? 0];

// reading gives a trial's result as it was told, such as <0.05, or else rounded.
const reading = (history, trial, result) => own(trial.text, history.results[result]) ?? rounded(trial.results[result]);

// key explains a chart's marks. An entry is a class, a glyph and a meaning.
function key(...entries) {
  return el("div", {className: "key"}, entries.filter(Boolean).map(([className, glyph, meaning]) =>
    el("span", {}, el("i", {className}, glyph), meaning)));
}

// chooser offers options, which are [value, label] pairs.
function chooser(label, options, chosen, choose) {
  const select = el("select", {name: label, onchange: () => choose(options[select.selectedIndex][0])},
    options.map(([value, text]) => el("option", {selected: value === chosen}, text)));
  return el("label", {}, label + " ", select);
}

// entry is a field of text that tells of each change, but not in the midst of composing a character.
function entry(label, properties, change) {
  const input = el("input", {autocomplete: "off", ...properties, oninput: event => event.isComposing || change(input.value)});
  input.addEventListener("compositionend", () => change(input.value));
  return el("label", {}, label + " ", input);
}

// typedNumber takes a decimal point or comma, and gives NaN for anything but a finite number. 1,000 may mean either, so it too is NaN.
function typedNumber(text = "") {
  const value = text.trim() === "" || /[1-9]\d*,\d{3}$/.test(text.trim()) ? NaN : Number(text.replace(",", ".").replace("−", "-"));
  return Number.isFinite(value) ? value : NaN;
}

const commandLine = text => el("pre", {className: "command"}, text);
