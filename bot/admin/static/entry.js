// Keeps the preview in step with the form. The server draws it, with the code that writes to Telegram.
const entry = document.getElementById("entry");
let timer, request;

async function refreshPreview() {
  const body = new FormData(entry);
  body.delete("berkas");
  body.delete("kunci"); // a preview changes nothing, so it may be repeated
  request?.abort();
  request = new AbortController();
  try {
    const response = await fetch("/admin/entri/pratinjau", { method: "POST", body, redirect: "error", signal: request.signal });
    if (response.ok) document.getElementById("preview").innerHTML = await response.text();
  } catch {
    // The last preview stays.
  }
}

entry.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(refreshPreview, 250);
});
