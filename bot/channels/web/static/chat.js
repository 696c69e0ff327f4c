// Every text goes into the page as textContent, so nothing in it is ever read as markup.
const log = document.getElementById("log");
const form = document.getElementById("ask");
const conversation = crypto.getRandomValues(new Uint32Array(4)).join("-");
let lastRequest = Promise.resolve();

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// A PDF fails to load as an image, which leaves the link.
function attached(href) {
  const link = element("a", { className: "attachment", href, target: "_blank", textContent: log.dataset.attachment });
  const image = element("img", { src: href, alt: "" });
  image.onload = () => {
    link.prepend(image);
    log.scrollTop = log.scrollHeight;
  };
  return link;
}

function show(side, { spans, buttons = [], actions = [], attachment, urgent }) {
  const bubble = element("div", { className: `bubble ${side}` });
  bubble.classList.toggle("urgent", Boolean(urgent));
  for (const { text, bold, url } of spans) {
    const span = element(bold ? "strong" : "span", { textContent: text });
    const link = url && element("a", { href: url, target: "_blank", rel: "noopener noreferrer" });
    if (link) link.append(span);
    bubble.append(link || span);
  }
  if (attachment) bubble.append(attached(attachment));
  const button = ({ id, label }) => element("button", { textContent: label, onclick: () => send(label, { choice: id }) });
  bubble.append(...buttons.map(button));
  if (actions.length) bubble.appendChild(element("div", { className: "actions" })).append(...actions.map(button));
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
    const refusal = { 404: log.dataset.closed, 429: log.dataset.flood }[response.status];
    if (refusal) return show("bot", { spans: [{ text: refusal }] });
    (await response.json()).bubbles.forEach((bubble) => show("bot", bubble));
  } catch {
    show("bot", { spans: [{ text: log.dataset.failure }] });
  }
}

function send(text, question) {
  show("student", { spans: [{ text }] });
  lastRequest = lastRequest.then(() => ask(question));
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = form.elements.text.value;
  form.reset();
  send(text, { text });
});
