// What every page may use, by data attributes. The pages work without it.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  const isTyping = [...document.querySelectorAll("form[data-typed]")].some((form) => form !== event.target);
  const caution = isTyping ? "\n\nYang Anda ketik di halaman ini tidak ikut dikirim." : "";
  if (question && !confirm(question + caution)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  if (target.matches("[data-select]")) target.select();
});

for (const button of document.querySelectorAll("[data-back]")) button.hidden = history.length < 2;

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-check-all]")) {
    for (const box of target.form.querySelectorAll(`input[name="${target.dataset.checkAll}"]`)) box.checked = target.checked;
  }
  if (target.matches("[data-ticks-row]")) target.closest("tr").querySelector("[type=checkbox]").checked = Boolean(target.value);
});
