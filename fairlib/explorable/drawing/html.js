// Writing HTML, and putting it on the screen. The scripts of this folder are joined into one module.

class Markup extends String {}

function escaped(value) {
  if (value instanceof Markup) return value;
  if (Array.isArray(value)) return value.map(escaped).join("");
  if (value === false || value === null || value === undefined) return "";
  return String(value).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

// Whatever is put into such a template stays text.
function html(parts, ...values) {
  return new Markup(String.raw({ raw: parts }, ...values.map(escaped)));
}

// Changes the old nodes in place, so that the focus stays and whatever moves can be seen to move.
// A node with another data-key is replaced, which plays its entrance again.
function redraw(old, fresh) {
  const wanted = [...fresh.childNodes];
  wanted.forEach((node, i) => {
    const shown = old.childNodes[i];
    if (!shown) old.append(node);
    else if (shown.isEqualNode(node)) return;
    else if (!node.tagName || shown.tagName !== node.tagName || shown.dataset.key !== node.dataset.key)
      shown.replaceWith(node);
    else {
      for (const name of shown.getAttributeNames()) if (!node.hasAttribute(name)) shown.removeAttribute(name);
      for (const { name, value } of node.attributes) shown.setAttribute(name, value);
      if (node.tagName === "INPUT") shown.value = node.value;
      redraw(shown, node);
    }
  });
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
}

// `does` names one of the screen's handlers, and its arguments. A button that is off keeps the focus.
function button(words, does, { off = false, pressed, kind = "" } = {}) {
  return html`<button type="button" class="${kind}" data-does="${JSON.stringify(does)}" aria-disabled="${String(off)}"
    ${pressed !== undefined && html`aria-pressed="${String(pressed)}"`}>${words}</button>`;
}

function story([title, words]) {
  return html`<div class="story" role="status"><h3 tabindex="-1">${title}</h3><p>${words}</p></div>`;
}

const LETTERS = "ABCDEFGHIJ";
const points = (share) => Math.round(100 * share);
const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const signed = (number) => String(Math.round(number)).replace("-", "−");
const count = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;
const listed = (words) => new Intl.ListFormat("en-GB").format(words);
// From the rounded chances, so that it agrees with the numbers on the screen.
const pointsApart = (first, second) => points(first) - points(second);
