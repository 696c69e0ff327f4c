// The chat page. Each change goes into `chat`, which is stored, and `render` makes the page show it.
import { draw, drawWaiting, isVote } from "./bubbles.js";
import { blank, openMemory, random } from "./memory.js";

const TIMEOUT_MS = 15_000;
const DOUBLE_TAP_MS = 800;
const LOOK_MS = { watched: 3_000, unwatched: 30_000 }; // between two looks for staff's reply

const byId = (id) => document.getElementById(id);
const { opening, announced, labels, notices, colour, retentionDays } = JSON.parse(byId("data").textContent);
const [log, form] = [byId("log"), byId("ask")];
const input = form.elements.text;
const isFramed = parent !== window;
const title = document.title;

let chat, store;
let isShown = !isFramed; // a frame loads unseen while a reply is awaited
let isSending = false;
let notice = null; // a last message that is not stored, with its `retry` if it tells of a failure
let lastTap = {};
let nextLook;
let lastStored; // the `uid` of the last message from before the page was opened
let drawn = new Map(); // each message's element, by its `uid`

// Only the origins that an admin listed can frame this page, and they are told nothing that was said.
const tellHost = (news) => isFramed && parent.postMessage(news, "*");
const isWatched = () => isShown && !document.hidden;
const unsent = () => chat.messages.find((message) => message.request);

// Announcements follow the welcome or, for a student who comes back, what was said before.
function conversation() {
  const messages = [...opening, ...chat.messages];
  const place = lastStored ? messages.findIndex(({ uid }) => uid === lastStored) : 0;
  messages.splice(Math.max(place, 0) + 1, 0, ...announced);
  return messages;
}

function render() {
  const messages = [...conversation(), ...(notice ? [notice] : [])];
  const wanted = new Map(messages.map((one) => [(one.uid ??= random(6)), drawn.get(one.uid) ?? bubbleFor(one)]));
  if (isSending) wanted.set("waiting", drawn.get("waiting") ?? drawWaiting(labels));
  const hadFocus = log.contains(document.activeElement);
  for (const [uid, bubble] of drawn) if (!wanted.has(uid)) bubble.remove();
  [...wanted.values()].reduceRight((next, bubble) => (bubble.isConnected ? bubble : log.insertBefore(bubble, next)), null);
  drawn = wanted;
  if (hadFocus && !log.contains(document.activeElement)) log.focus({ preventScroll: true });

  if (isWatched()) chat.unread = false;
  document.title = chat.unread ? `${labels.chat_new_reply} · ${title}` : title;
  byId("shortcuts").hidden = chat.toStaff;
  byId("to-staff").hidden = !chat.toStaff;
  byId("addressee").textContent = chat.toStaff ? labels.chat_to_staff : "";
  tellHost({ status: { awaiting: Boolean(chat.ticket) || chat.unread, unread: chat.unread } });
}

function commit() {
  render();
  store(chat);
}

function bubbleFor(message) {
  const reply = message.ticket ? [{ id: "reply", label: labels.chat_reply }] : [];
  const shown = { ...message, actions: [...(message.actions ?? []), ...reply] };
  return draw(shown, labels, (button) => {
    if (button === reply[0]) addressStaff(true);
    else if (message.retry) message.retry();
    else tap(button, message.uid);
  });
}

// Scrolls to the end, or only as far as keeps the start of a long message in view. The host page never moves.
function reveal(message) {
  const start = drawn.get(message?.uid)?.offsetTop ?? Infinity;
  log.scrollTop = Math.min(start - 12, log.scrollHeight);
}

function revealLatest() {
  const start = conversation().findLast((message) => message.isFirst || message.side === "student");
  if (start) reveal(notice ?? start);
}

function tell(name, retry) {
  const actions = retry ? [{ id: "retry", label: labels.chat_retry }] : [];
  notice = { side: retry ? "trouble" : "note", spans: notices[name], actions, retry };
  render();
  if (retry) reveal(notice);
}

async function post(path, body) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), TIMEOUT_MS);
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`api/${path}`, { ...request, signal: stop.signal });
    if (!response.ok) throw { status: response.status };
    return await response.json();
  } finally {
    clearTimeout(timer);
  }
}

function tellOfFailure({ status }, retry) {
  tell({ 404: "chat_closed", 429: "flood" }[status] ?? (status ? "failure" : "chat_unsent"), retry);
}

function add(messages, after = chat.messages.at(-1)) {
  if (messages.length) messages[0].isFirst = true;
  chat.messages.splice(chat.messages.indexOf(after) + 1, 0, ...messages);
}

function say(text, request) {
  chat.messages.push({ side: "student", spans: [{ text }], request });
  commit();
  sendAll();
}

// Sends each message that has no answer yet, in order. One that fails stays, to be sent again as it is. If the server
// refused it, those after it still go: one of them may be a call for help, which passes every limit.
async function sendAll() {
  if (isSending) return reveal();
  notice = null;
  const tried = new Set();
  let failure;
  for (let message; (message = chat.messages.find(({ request, uid }) => request && !tried.has(uid))); ) {
    tried.add(message.uid);
    try {
      await send(message);
    } catch (error) {
      failure = error;
      if (!error.status) break;
    }
  }
  if (failure && unsent()) tellOfFailure(failure, sendAll);
  else render();
}

async function send({ request, uid }) {
  isSending = true;
  render();
  reveal();
  const reply = await post("ask", { ...request, key: chat.key }).finally(() => (isSending = false));
  const asked = chat.messages.find((message) => message.uid === uid); // unless the chat was erased meanwhile
  if (reply.erased) forget("chat_erased");
  else if (asked) take(reply, asked);
}

function take({ bubbles, outcome }, asked) {
  const messages = bubbles.filter(({ spans, attachment }) => spans.length || attachment);
  const ticket = messages.find((message) => message.ticket)?.ticket;
  if (ticket && ticket !== chat.ticket) {
    messages.push({ side: "note", spans: notices.chat_come_back });
    chat.ticket = ticket;
    lookSoon();
  }
  const isQuestion = Boolean(asked?.request?.text) && outcome !== "smalltalk"; // a button's label is none
  if (asked) Object.assign(asked, { request: undefined, sentTo: ticket, isQuestion });
  add(messages, asked);
  commit();
  if (messages.length) reveal(messages[0]);
}

function tap({ id, label }, uid) {
  if (id === lastTap.id && performance.now() - lastTap.at < DOUBLE_TAP_MS) return;
  lastTap = { id, at: performance.now() };
  if (isVote(id)) vote(id, uid);
  else if (chat.messages.some(({ request }) => request?.choice === id)) sendAll();
  else say(label, { choice: id });
}

// A vote shows on its button. Its reply is drawn only if it offers something, as that to "not helpful" does.
async function vote(id, uid) {
  try {
    const { bubbles } = await post("ask", { choice: id, key: chat.key });
    const message = chat.messages.find((one) => one.uid === uid);
    if (!message) return;
    message.vote = id;
    for (const one of drawn.get(uid).querySelectorAll("[aria-pressed]")) one.setAttribute("aria-pressed", one.value === id);
    if (!unsent()) notice = bubbles[0].actions.length ? null : { side: "note", spans: bubbles[0].spans };
    take({ bubbles: bubbles.filter(({ actions }) => actions.length) });
    if (message === chat.messages.at(-1)) reveal();
  } catch (error) {
    tellOfFailure(error, () => vote(id, uid).then(sendAll));
  }
}

function addressStaff(toStaff) {
  chat.toStaff = toStaff;
  commit();
  input.focus();
}

// Takes the last message's own offer of staff, or else puts the last typed question in the box, selected.
// Confidential words go only by the button that says so, which has another label.
function askStaff() {
  const offer = chat.messages.at(-1)?.actions?.find(({ id }) => id.startsWith("staff:"));
  if (offer?.label === labels.button_staff) return tap(offer);
  const last = chat.messages.findLast((one) => one.isQuestion || one.ticket);
  if (!input.value && last?.isQuestion && !chat.messages.some((one) => one.urgent)) {
    input.value = last.spans[0].text;
    input.select();
  }
  addressStaff(true);
}

function lookSoon(ms = LOOK_MS[isWatched() ? "watched" : "unwatched"]) {
  clearTimeout(nextLook);
  nextLook = setTimeout(lookForReplies, ms);
}

async function lookForReplies() {
  const { key, received, ticket } = chat;
  const found = await post("replies", { key, received }).catch(() => null);
  if (found && key === chat.key) {
    const news = found.bubbles.filter(({ id }) => !chat.received.includes(id));
    const before = JSON.stringify([chat.ticket, chat.received]);
    if (chat.ticket === ticket) chat.ticket = found.ticket; // unless one was opened meanwhile
    chat.received = found.bubbles.map(({ id }) => id);
    chat.unread ||= news.length > 0;
    // What is typed next goes to staff if they wrote last and the ticket is open. Nothing half typed changes addressee.
    if (news.length && !input.value) chat.toStaff = Boolean(chat.ticket) && news.some((one) => one.from_staff);
    add(news);
    if (news.length || before !== JSON.stringify([chat.ticket, chat.received])) commit();
    if (news.length) reveal(news[0]);
  }
  if (found && chat.received.length) lookSoon(500);
  else if (chat.ticket || chat.received.length) lookSoon();
}

function forget(name) {
  chat = blank();
  input.value = "";
  commit();
  if (name) tell(name);
  reveal();
}

// The device forgets at once, since whoever leaves a shared computer cannot wait for the network.
async function erase(key) {
  try {
    const { bubbles } = await post("ask", { text: "/hapus", key });
    const { erased } = await post("ask", { choice: bubbles[0].actions[0].id, key });
    if (!erased) throw new Error("The confirmation was refused.");
    tell("chat_erased");
    reveal();
  } catch {
    tell("chat_half_erased", () => erase(key));
  }
}

function onAttention() {
  if (!isWatched()) return;
  if (chat.unread) commit();
  if (chat.ticket) lookSoon(0);
}

function listen() {
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    const { toStaff, ticket } = chat;
    input.value = "";
    chat.toStaff = false;
    if (!toStaff || text.startsWith("/")) say(text, { text });
    else say(text, ticket ? { text, ticket } : { text: `/petugas ${text}` });
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  byId("menu").onclick = () => tap({ id: "open:0:", label: labels.button_menu });
  byId("staff").onclick = askStaff;
  byId("to-bot").onclick = () => addressStaff(false);
  byId("erase").onclick = () => byId("confirm").showModal();
  byId("confirmed").onclick = () => {
    erase(chat.key);
    notice = null;
    forget();
  };
  document.onvisibilitychange = onAttention;
  window.onpageshow = ({ persisted }) => persisted && location.reload(); // another tab may have erased the chat
  if (!isFramed) return;
  byId("close").onclick = () => tellHost({ close: true });
  addEventListener("keydown", ({ key }) => key === "Escape" && !byId("confirm").open && tellHost({ close: true }));
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data.shown === undefined) return;
    isShown = data.shown;
    onAttention();
    revealLatest();
    if (data.focus) focusInput();
  });
}

// On a phone the keyboard would cover the opening.
function focusInput() {
  matchMedia("(pointer: coarse)").matches ? window.focus() : input.focus({ preventScroll: true });
}

async function start() {
  document.documentElement.style.setProperty("--brand", colour);
  document.documentElement.style.setProperty("--tint", `${colour}14`);
  ({ chat, store } = await openMemory(retentionDays, (changed) => {
    chat = changed;
    render();
    revealLatest();
    if (chat.ticket) lookSoon();
  }));
  lastStored = chat.messages.at(-1)?.uid;
  if (lastStored && announced.length) announced[0].isFirst = !chat.unread; // staff's reply is shown before all else
  listen();
  render();
  revealLatest();
  log.setAttribute("aria-live", "polite"); // only now, or a screen reader would read out the whole history
  if (unsent()) tell("chat_unsent", sendAll);
  if (chat.messages.length) lookSoon(0);
  if (isFramed) tellHost({ ready: true });
  else focusInput();
}

start();
