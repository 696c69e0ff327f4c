// Draws one message. Every text goes into the page as a text node, so nothing in it is ever read as markup.

export const isVote = (id) => /^(good|bad):/.test(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function link(href, className, ...children) {
  return element("a", { href, className, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

function span({ text, bold, url }) {
  const words = bold ? element("strong", {}, text) : text;
  return url ? link(url, "", words) : words;
}

// `buttons` and `actions` are lists of {id, label}, and `onTap` gets the one that was tapped.
export function draw(message, labels, onTap) {
  const { side = "bot", spans, buttons = [], actions = [], attachment, picture, ticket } = message;
  const button = (className) => (one) => {
    // The second click of a double tap may land on whatever the first brought under the finger.
    const onclick = (event) => event.detail < 2 && onTap(one);
    const made = element("button", { className, onclick, type: "button", value: one.id }, one.label);
    if (isVote(one.id)) made.setAttribute("aria-pressed", one.id === message.vote);
    return made;
  };
  const speaker = !message.from_staff && { student: labels.chat_you, bot: labels.chat_role }[side];
  const image = picture && element("img", { src: attachment, alt: "", loading: "lazy" });
  const bubble = element(
    "div",
    { className: `bubble ${side}` },
    speaker && element("span", { className: "unseen" }, `${speaker}: `),
    ticket && element("small", { className: "ticket" }, `${labels.ticket} #${ticket}`),
    element("p", {}, ...spans.map(span)),
    attachment && link(attachment, "attachment", image, labels.chat_attachment),
    ...buttons.map(button("choice")),
    actions.length && element("div", { className: "chips" }, ...actions.map(button(""))),
  );
  bubble.classList.toggle("urgent", Boolean(message.urgent));
  bubble.classList.toggle("from-staff", Boolean(message.from_staff));
  return bubble;
}

export function drawWaiting(labels) {
  const words = element("span", { className: "unseen" }, labels.chat_waiting);
  return element("div", { className: "bubble waiting" }, words, element("i"), element("i"), element("i"));
}
