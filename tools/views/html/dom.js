// Building elements. Every string becomes a text node, so no name or source
// line can be taken for markup.

/**
 * Spells control and formatting characters as `\xNN`, as the text report does.
 * @param {string} text
 */
function visible(text) {
  return text.replace(/(?![\t\n])[\p{Cc}\p{Cf}]/gu, (character) =>
    [...new TextEncoder().encode(character)]
      .map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`)
      .join(""),
  );
}

/**
 * @param {Element} parent
 * @param {Child} child
 */
function append(parent, child) {
  if (Array.isArray(child)) for (const part of child) append(parent, part);
  else if (child) parent.append(typeof child === "string" ? visible(child) : child);
}

/**
 * @param {Element} parent
 * @param {Child} child
 */
function fill(parent, child) {
  parent.replaceChildren();
  append(parent, child);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | false | undefined>} attributes
 * @param {Child[]} children
 */
function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (typeof value === "string") element.setAttribute(name, value);
  append(element, children);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Child} title
 * @param {Child[]} children
 */
function card(title, ...children) {
  return el("section", { class: "card" }, title && el("h2", {}, title), children);
}

/** @param {Child[]} children */
function aside(...children) {
  return el("p", { class: "muted" }, children);
}

/** @param {Child} text */
function warning(text) {
  return el("p", { class: "warning" }, el("b", {}, "Note: "), text);
}

/**
 * @param {string} kind good, warn, bad or plain
 * @param {Child} text
 */
function badge(kind, text) {
  return el("span", { class: `badge ${kind}` }, text);
}

/**
 * A word with its explanation as a tooltip.
 * @param {Child} text
 * @param {string} tip
 */
function term(text, tip) {
  return el("span", { class: "term", tabindex: "0", "data-tip": tip }, text);
}

/**
 * Our own sentences quote code between backticks.
 * @param {string} text
 * @returns {Child}
 */
function prose(text) {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return text;
  return parts.map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

/** @param {string[]} sentences */
function bullets(sentences, kind = "") {
  const items = sentences.map((sentence) => el("li", {}, prose(sentence)));
  return items.length > 0 && el("ul", { class: kind }, items);
}

/**
 * @param {Child} label
 * @param {Figure} share from 0 to 1
 */
function meter(label, share) {
  const element = el("span", { class: "meter" }, label);
  element.style.backgroundSize = `${100 * (share ?? 0)}% 100%`;
  return element;
}

/**
 * Leaves out those without a value.
 * @param {[Child, Child][]} pairs
 */
function facts(pairs) {
  return el(
    "dl",
    { class: "facts" },
    pairs
      .filter(([, value]) => value && !(Array.isArray(value) && !value.length))
      .map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]),
  );
}

/** Shows the `data-tip` of what the pointer or the focus is on. */
function startTooltips() {
  const tip = byId("tip");
  /** @param {EventTarget | null} target */
  const show = (target) => {
    document.querySelector("[aria-describedby=tip]")?.removeAttribute("aria-describedby");
    const owner = target instanceof Element ? target.closest("[data-tip]") : null;
    tip.hidden = !owner;
    if (!owner) return;
    owner.setAttribute("aria-describedby", "tip");
    fill(tip, owner.getAttribute("data-tip"));
    const box = owner.getBoundingClientRect();
    const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
    tip.style.left = `${scrollX + Math.max(8, Math.min(box.left, room))}px`;
    tip.style.top = `${scrollY + box.bottom + 6}px`;
  };
  for (const type of ["mouseover", "focusin"])
    addEventListener(type, (event) => show(event.target));
  addEventListener("hashchange", () => show(null));
  addEventListener("keydown", (event) => event.key === "Escape" && show(null));
}
