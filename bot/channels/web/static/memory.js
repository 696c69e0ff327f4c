// Keeps the conversation in this browser. The server has only the masked log, and never gives that back.

const NAME = "loket";
const HOUR = 3_600_000;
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
  return chat?.until > Date.now() ? chat : blank();
}

// A shared computer forgets by the next morning, unless staff have written or are yet to.
function hoursKept(chat, retentionDays) {
  const days = chat.ticket || chat.unread ? retentionDays : chat.messages.some((one) => one.ticket) ? 7 : 0.5;
  return 24 * Math.min(days, retentionDays);
}

// Once a student has been told of help, none of their words are left on a device that others may use.
function discreet(messages) {
  const isConfidential = messages.some((one) => one.urgent);
  return messages.map((one) => (isConfidential && one.side === "student" ? { ...one, spans: [{ text: "…" }] } : one));
}

function latestThatFit(messages) {
  let characters = 0;
  const tooOld = messages.findLastIndex((one) => (characters += JSON.stringify(one).length) > MOST_CHARACTERS);
  return messages.slice(tooOld + 1);
}

// Gives the stored chat and a function that stores one. `onChange` gets what another tab stores.
export async function openMemory(retentionDays, onChange) {
  const { text, write } = await openStorage((changed) => onChange(parsed(changed)));
  const store = (chat) => {
    chat.until = Date.now() + HOUR * hoursKept(chat, retentionDays);
    const messages = latestThatFit(discreet(chat.messages));
    write(messages.length ? JSON.stringify({ ...chat, messages }) : null);
  };
  const chat = parsed(text);
  if (text && !chat.messages.length) write(null);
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
