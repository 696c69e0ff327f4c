// Every text goes into the page as textContent, so nothing in it is ever read as markup.
const log = document.getElementById("log");
const form = document.getElementById("ask");
const conversation = crypto.getRandomValues(new Uint32Array(4)).join("-");
let lastRequest = Promise.resolve();

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function show(side, { spans, buttons = [] }) {
  const bubble = element("div", { className: `bubble ${side}` });
  for (const { text, bold, url } of spans) {
    const span = element(bold ? "strong" : "span", { textContent: text });
    const link = url && element("a", { href: url, target: "_blank", rel: "noopener noreferrer" });
    if (link) link.append(span);
    bubble.append(link || span);
  }
  for (const { id, label } of buttons) {
    bubble.append(element("button", { textContent: label, onclick: () => send(label, { choice: id }) }));
  }
  log.append(bubble);
  bubble.scrollIntoView();
}

async function ask(question) {
  try {
    const response = await fetch("api/ask", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...question, conversation }),
    });
    (await response.json()).bubbles.forEach((bubble) => show("bot", bubble));
  } catch {
    show("bot", { spans: [{ text: log.dataset.failure }] });
  }
}

function send(text, question) {
  show("student", { spans: [{ text }] });
  lastRequest = lastRequest.then(() => ask(question));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = form.elements.text.value;
  form.reset();
  send(text, { text });
});
