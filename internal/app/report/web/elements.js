// Elements and numbers. Text enters the page only as text nodes and properties, never as markup.

function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const paragraph = (text, className = "") => el("p", {className}, text);
const heading = (title, explanation) => [el("h2", {}, title), explanation && paragraph(explanation, "soft")];
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const percent = d3.format(".0%");
const shortened = (text, most) => text.length > most ? text.slice(0, most - 1) + "…" : text;

// number writes x to some significant digits, with an exponent only if it is very large or small.
// With a trim of "", it keeps the zeros at the end.
function number(x, digits = 4, trim = "~") {
  const size = Math.abs(x);
  return d3.format(size !== 0 && (size < 1e-4 || size >= 1e9) ? `.${digits - 1}${trim}e` : `.${digits}${trim}r`)(x);
}

// resolved writes x down to the second digit of spread.
function resolved(x, spread) {
  const digits = Math.floor(Math.log10(Math.abs(x))) - Math.floor(Math.log10(spread)) + 2;
  return Number.isFinite(digits) && digits <= 15 ? number(x, Math.max(digits, 2), "") : number(x, 15);
}

const stateOf = trial => trial.interrupted ? "interrupted" : trial.state;
const setting = value => value === "" ? '""' : String(value ?? "");
const brief = value => typeof value === "number" ? number(value, 6) : setting(value);
const central = estimate => resolved(estimate.mean, estimate.upper - estimate.lower);
const interval = ({lower, upper}) => `${resolved(lower, upper - lower)} to ${resolved(upper, upper - lower)}`;

// key explains a chart's marks. An entry is a class, a glyph and a meaning.
function key(...entries) {
  return el("div", {className: "key"}, entries.filter(Boolean).map(([className, glyph, meaning]) =>
    el("span", {}, el("i", {className}, glyph), meaning)));
}

// chooser offers options, which are [value, label] pairs.
function chooser(label, options, chosen, choose) {
  const select = el("select", {onchange: () => { select.blur(); choose(options[select.selectedIndex][0]); }},
    options.map(([value, text]) => el("option", {selected: value === chosen}, text)));
  return el("label", {}, label + " ", select);
}
