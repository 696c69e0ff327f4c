// Puts Loket's chat button on a page. The chat itself is a frame, which loads only when it is wanted.
// Styles are set on each element of a shadow tree, so none leaks either way and no security policy blocks them.
(() => {
  const { origins, colour, labels } = {{ choices|tojson }};
  const address = new URL("widget", document.currentScript.src);
  if (!origins.includes(location.origin)) {
    return console.warn(`Loket: the web chat is off, or ${location.origin} is not listed under Pengaturan > Situs web.`);
  }
  const [CHAT, AWAITING, OPEN] = ["chat", "awaiting", "open"].map((name) => `loket-${name} ${address.host}`);
  const BUBBLE = "M21 11.5a8.5 8.5 0 0 1-12.3 7.6L3 21l1.9-5.7A8.5 8.5 0 1 1 21 11.5z";
  const CROSS = "M6 6l12 12M18 6L6 18";
  const small = matchMedia("(max-width: 520px), (max-height: 520px)");
  let [isOpen, isModal, isReady, isUnread, wantsFocus] = [false, false, false, false, false];

  // With a value it stores, and with null it removes. A visitor may have denied every site its storage.
  function kept(storage, name, value) {
    try {
      if (value === undefined) return window[storage].getItem(name);
      value === null ? window[storage].removeItem(name) : window[storage].setItem(name, value);
    } catch {}
    return null;
  }

  function styled(element, css, ...children) {
    element.style.cssText = css;
    element.append(...children);
    return element;
  }

  const make = (tag, ...rest) => styled(document.createElement(tag), ...rest);
  const [icon, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  icon.setAttribute("viewBox", "0 0 24 24");
  styled(icon, "width:24px;height:24px;fill:none;stroke:currentColor;stroke-width:2;stroke-linejoin:round", path);
  const label = make("span", "padding-right:4px");
  const dot = make("span", "position:absolute;top:-3px;right:-1px;padding:7px;border:2px solid #fff;border-radius:50%;background:#e02d1f");
  const button = make("button", "", icon, label, dot);
  const frame = make("iframe", "display:block;width:100%;height:100%;border:0");
  const panel = make("dialog", "", frame);
  const layer = make("div", "all:initial;position:fixed;z-index:2147483000;direction:ltr", panel, button);
  const tellFrame = (news) => frame.contentWindow.postMessage(news, address.origin);

  function render() {
    const coversPage = small.matches && isReady; // until the frame has its own button to close it
    const place = coversPage
      ? "inset:0;width:100%;height:100%"
      : "inset:auto 16px 82px auto;width:min(400px,100% - 32px);height:min(660px,100% - 98px);border-radius:18px";
    panel.style.cssText = `position:fixed;${place};max-width:none;max-height:none;margin:0;padding:0;border:0;
      overflow:hidden;background:#f4f6f7;box-shadow:0 12px 48px #10283052`;
    button.style.cssText = `position:fixed;right:16px;bottom:16px;height:54px;padding:0 15px;gap:8px;
      align-items:center;border:0;border-radius:27px;background:${colour};color:#fff;font:600 16px system-ui,sans-serif;
      box-shadow:0 4px 16px #10283059;outline-offset:3px;cursor:pointer;display:${isOpen && coversPage ? "none" : "flex"}`;
    // A modal panel keeps the keyboard and screen readers out of the page that it covers.
    if (isModal !== (isOpen && coversPage)) {
      isModal = !isModal;
      panel.close();
      if (isModal) panel.showModal();
    }
    panel.open = isOpen;
    label.textContent = isUnread ? labels.new_reply : labels.open;
    label.hidden = isOpen;
    dot.hidden = isOpen || !isUnread;
    path.setAttribute("d", isOpen ? CROSS : BUBBLE);
    button.setAttribute("aria-label", isOpen ? labels.close : label.textContent);
    button.setAttribute("aria-expanded", isOpen);
  }

  function show(open, byHand) {
    [isOpen, wantsFocus] = [open, open && byHand];
    if (open && !isReady) frame.src = address;
    kept("sessionStorage", OPEN, open ? "1" : null);
    render();
    if (isReady) tellShown();
    if (byHand && !open) button.focus();
  }

  function tellShown() {
    tellFrame({ shown: isOpen, focus: wantsFocus });
  }

  function onNews({ source, origin, data }) {
    if (source !== frame.contentWindow || origin !== address.origin) return;
    if (data.close) show(false, true);
    if (data.status) {
      isUnread = data.status.unread;
      kept("localStorage", AWAITING, data.status.awaiting ? "1" : null);
    }
    // A frame asks for these two only where the browser denies it a storage of its own.
    if (data.recall) tellFrame({ kept: kept("localStorage", CHAT) });
    if (data.keep !== undefined) kept("localStorage", CHAT, data.keep);
    isReady ||= Boolean(data.ready);
    render();
    if (data.ready) tellShown();
  }

  function start() {
    if (document.querySelector("loket-chat")) return;
    const holder = make("loket-chat", "all:initial!important;display:contents!important");
    holder.attachShadow({ mode: "open" }).append(layer);
    document.body.append(holder);
    // A popover is above the whole page, and stays on the screen though the page's body has a transform or a filter.
    layer.popover = "manual";
    layer.showPopover?.();
    layer.lang = "id";
    frame.title = panel.ariaLabel = labels.open;
    panel.oncancel = () => show(false, true);
    button.onclick = ({ detail }) => detail < 2 && show(!isOpen, true);
    small.addEventListener("change", render);
    addEventListener("message", onNews);
    addEventListener("storage", ({ key, newValue }) => key === CHAT && isReady && tellFrame({ kept: newValue }));
    if (JSON.parse(kept("localStorage", CHAT))?.until < Date.now()) kept("localStorage", CHAT, null);
    show(Boolean(kept("sessionStorage", OPEN)) && !small.matches, false);
    if (!isOpen && kept("localStorage", AWAITING)) frame.src = address;
  }

  document.body ? start() : addEventListener("DOMContentLoaded", start);
})();
