// Keeps what is typed into any form until the server has accepted it, and puts it back when the form is drawn again.
//
// Drafts live in this tab's sessionStorage and belong to one account. They end when it logs out, when another logs in,
// when the tab is closed, or after a day. Passwords and tokens are never kept.
//
// A form needs no code for this. One that the server has filled in again from a refused request says `data-unsaved`,
// and a link with `data-discard` drops its form's draft.
const { account, page, accepted, posted } = document.body.dataset;
const PREFIX = "draft:";
const DAY = 24 * 60 * 60 * 1000;
// Hidden fields say which record a form is about, except for these, which change each time that it is drawn.
const PASSING = /^(csrf|kunci|asal|kembali|versi|diperiksa|dilihat.*)$/;
const UNKEPT = ["hidden", "password", "file", "submit", "button", "fieldset"];

const forms = new Map([...document.querySelectorAll("main form[method=post]")].map((form) => [form, identify(form)]));
const prefilled = new WeakSet(); // fields that came from the server already holding what was typed
let isStaying = false; // the next page is one of this site's, in this tab
let isFull = false;

function field(form, name) {
  return form.querySelector(`[name="${name}"]`);
}

function isTick(control) {
  return control.type === "checkbox" || control.type === "radio";
}

// A form that posts elsewhere and names no record in its address, such as a cluster of tickets, is known by its ticks.
function identify(form) {
  const action = form.getAttribute("action");
  const names = (one) => (one.type === "hidden" ? !PASSING.test(one.name) : action && isTick(one));
  const parts = [...form.querySelectorAll("input")].filter(names).map((one) => [one.name, one.value]);
  return PREFIX + JSON.stringify([action ?? location.pathname + location.search, parts]);
}

function controls(form) {
  const kept = [...form.elements].filter((one) => one.name && !one.readOnly && !UNKEPT.includes(one.type));
  if (kept.length === 1 && kept[0].options) return new Map(); // a lone choice, such as a role, must show what is stored
  return new Map(kept.map((one) => [isTick(one) ? `${one.name}=${one.value}` : one.name, one]));
}

function valueOf(control) {
  return isTick(control) ? control.checked : control.value;
}

function defaultOf(control) {
  if (control.options) return (control.querySelector("[selected]") ?? control.options[0])?.value;
  return isTick(control) ? control.defaultChecked : control.defaultValue;
}

function drafts() {
  const ids = Object.keys(sessionStorage).filter((id) => id.startsWith(PREFIX));
  return new Map(ids.map((id) => [id, JSON.parse(sessionStorage[id])]));
}

// Ticks alone are no typing. They come back after a refusal, but nobody is reminded of them.
function hasTyping(draft) {
  return Object.values(draft.values).some((value) => typeof value === "string");
}

function keep(form, { isSent = false } = {}) {
  const isUnsaved = (one) => "unsaved" in form.dataset || prefilled.has(one) || valueOf(one) !== defaultOf(one);
  const unsaved = [...controls(form)].filter(([, one]) => isUnsaved(one));
  const draft = {
    account,
    page,
    title: document.querySelector("h1").textContent,
    at: Date.now(),
    key: field(form, "kunci").value,
    version: field(form, "versi")?.value,
    values: Object.fromEntries(unsaved.map(([name, one]) => [name, valueOf(one)])),
    texts: unsaved.filter(([, one]) => !isTick(one) && !one.options && one.value).map(([name]) => name),
  };
  form.toggleAttribute("data-typed", hasTyping(draft));
  sessionStorage.removeItem(forms.get(form));
  try {
    if (hasTyping(draft) || (isSent && unsaved.length)) sessionStorage.setItem(forms.get(form), JSON.stringify(draft));
    form.setAttribute("autocomplete", "off"); // or Back would fill in a reply that has been sent
  } catch {
    isFull = true;
    form.removeAttribute("autocomplete");
  }
}

// The version comes back too, so that the server still notices what a colleague has changed since the typing began.
// On the page that answers this very form, the server has said so already, and its version stands.
function restore(form, draft) {
  const isAnswer = posted.includes(draft.key);
  const changed = [];
  for (const [name, control] of controls(form)) {
    if (!(name in draft.values)) continue;
    if (draft.values[name] !== defaultOf(control)) changed.push(control);
    else if (isAnswer) prefilled.add(control);
    control[isTick(control) ? "checked" : "value"] = draft.values[name];
  }
  if (changed.length) {
    if (!isAnswer && draft.version && field(form, "versi")) field(form, "versi").value = draft.version;
    for (const control of changed) {
      control.closest("details")?.setAttribute("open", "");
      control.closest(".new-entry")?.classList.add("open");
    }
    form.prepend(notice(["Isian Anda dikembalikan, dan belum disimpan."], () => discard(form)));
  }
  keep(form);
  form.dispatchEvent(new Event("input"));
}

function discard(form) {
  sessionStorage.removeItem(forms.get(form));
  isStaying = true;
  location.replace(page);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function notice(message, onDiscard, ...rest) {
  const button = element("button", { type: "button", className: "button small", onclick: onDiscard }, "Buang");
  return element("div", { className: "notice warn draft" }, element("span", {}, ...message), button, ...rest);
}

// Points to a draft whose form is on another page. If this is its page and the form is not here, shows the text for copying.
function remind(id, draft) {
  const isGone = draft.page === page;
  const copies = draft.texts.map((name) => element("textarea", { readOnly: true, rows: 3, ariaLabel: "Ketikan Anda" }, draft.values[name]));
  const message = isGone
    ? ["Ketikan Anda ini belum disimpan atau dikirim."]
    : ["Ada isian yang belum disimpan di ", element("a", { href: draft.page }, draft.title), "."];
  const shown = notice(message, () => (sessionStorage.removeItem(id), shown.remove()), ...(isGone ? copies : []));
  document.querySelector(".page-head").after(shown);
}

function start() {
  for (const [id, draft] of drafts()) {
    const isDone = accepted && (accepted.includes(draft.key) || !hasTyping(draft));
    if (isDone || draft.account !== account || Date.now() - draft.at > DAY) sessionStorage.removeItem(id);
  }
  const waiting = drafts();
  for (const form of document.querySelectorAll("form[data-unsaved]")) {
    waiting.delete(forms.get(form));
    keep(form);
  }
  for (const [form, id] of forms) {
    if (waiting.has(id)) restore(form, waiting.get(id));
    waiting.delete(id);
  }
  for (const [id, draft] of waiting) {
    const isBeingAsked = document.querySelector(`[name=kunci][value="${draft.key}"]`); // by a page that will post it again
    if (hasTyping(draft) && !isBeingAsked) remind(id, draft);
  }
}

function hasUnsaved() {
  return [...drafts().values()].some(hasTyping);
}

document.addEventListener("input", ({ target }) => forms.has(target.form) && keep(target.form));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("action") === "/admin/keluar") {
    if (hasUnsaved() && !confirm("Ada isian yang belum disimpan, dan akan dibuang. Tetap keluar?")) event.preventDefault();
    else for (const id of drafts().keys()) sessionStorage.removeItem(id);
  }
  if (event.defaultPrevented) return;
  if (forms.has(form)) keep(form, { isSent: true });
  isStaying = true;
  isFull &&= !forms.has(form);
});

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a[href^='/admin/']:not([target]), [data-back]");
  if (link?.matches("[data-discard]")) sessionStorage.removeItem(forms.get(link.closest("form")));
  isStaying ||= Boolean(link);
});

addEventListener("beforeunload", (event) => {
  if (isFull || (!isStaying && hasUnsaved())) event.preventDefault();
  isStaying = false;
});

start();
