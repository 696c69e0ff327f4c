// Keeps the conversation in this browser. The server has only the masked log, and never gives that back.

const NAME = "loket";
const DAY = 86_400_000;
const MOST_CHARACTERS = 300_000; // some hundreds of messages, and a small part of what a browser lets a site store

export function random(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (one) => one.toString(16).padStart(2, "0")).join("");
}

// `ticket` is the number of the open one, and `received` has the ids of replies that the server may now drop.
export function blank() {
  return { key: `loket-${random(24)}`, messages: [], ticket: null, received: [], toStaff: false, unread: false };
}

function parsed(text) {
  const chat = JSON.parse(text ?? "null");
  if (!(chat?.until > Date.now())) return blank();
  return { ...chat, messages: chat.messages.filter(({ until }) => until > Date.now()) };
}

// Each message ends by its own age, so that a shared computer forgets by the next morning however much it is used.
// Only what belongs to a ticket stays longer. The key stays while any message does.
function dated(chat, retentionDays) {
  const end = ({ at }, days) => at + DAY * Math.min(days, retentionDays);
  const messages = chat.messages.map((one) => {
    const ticket = one.ticket ?? one.sentTo;
    one.at ??= Date.now();
    return { ...one, until: end(one, !ticket ? 0.5 : ticket === chat.ticket || chat.unread ? Infinity : 7) };
  });
  return { ...chat, messages, until: Math.max(0, ...messages.map(({ until }) => until)) };
}

// Once a student has been told of help, none of their words are left on a device that others may use.
function discreet(messages) {
  const isConfidential = messages.some((one) => one.urgent);
  return messages.map((one) => (isConfidential && one.side === "student" ? { ...one, spans: [{ text: "…" }] } : one));
}

// A ticket's messages are never pushed out, since staff's replies cannot be collected twice.
function latestThatFit(messages) {
  let characters = 0;
  const tooOld = messages.findLastIndex((one) => (characters += JSON.stringify(one).length) > MOST_CHARACTERS);
  return messages.filter((one, index) => index > tooOld || one.ticket);
}

// Gives the stored chat and a function that stores one. `onChange` gets what another tab stores.
export async function openMemory(retentionDays, onChange) {
  const { text, write } = await openStorage((changed) => onChange(parsed(changed)));
  const store = (chat) => {
    const { messages, ...rest } = dated(chat, retentionDays);
    write(messages.length ? JSON.stringify({ ...rest, messages: latestThatFit(discreet(messages)) }) : null);
  };
  const chat = parsed(text);
  if (text) store(chat); // without what has ended
  return { chat, store };
}

// Some browsers that block third-party cookies deny a frame its storage too. Only then does the host page keep the chat.
async function openStorage(onChange) {
  try {
    const text = localStorage.getItem(NAME);
    addEventListener("storage", ({ key, newValue }) => (key ?? NAME) === NAME && onChange(newValue));
    return { text, write: (text) => (text ? localStorage.setItem(NAME, text) : localStorage.removeItem(NAME)) };
  } catch {
    if (parent === window) return { write() {} };
  }
  const text = await new Promise((resolve) => {
    let take = resolve;
    addEventListener("message", ({ source, data }) => {
      if (source !== parent || data.kept === undefined) return;
      take(data.kept);
      take = onChange;
    });
    parent.postMessage({ recall: true }, "*");
  });
  return { text, write: (keep) => parent.postMessage({ keep }, "*") };
}
