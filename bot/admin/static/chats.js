// Grading by keyboard, the review queue's forms, and printing a report. The pages work without it.
document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (target.matches("input:not([type=checkbox]), textarea, select")) {
    if (event.key === "Escape") target.blur();
    if (event.key === "Enter" && target.matches("[data-enter]")) {
      event.preventDefault(); // the browser would press the form's first button, which names another entry
      setTimeout(() => target.value && target.nextElementSibling.click());
    }
    return;
  }
  if (event.key === "Enter" && target.matches(".cluster input, input[data-key]")) event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (control) {
    event.preventDefault();
    control.focus();
    control.click();
  }
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button && "print" in button.dataset) print();
  if (button?.dataset.opens) {
    const part = document.getElementById(button.dataset.opens);
    if (part.classList.toggle("open")) part.querySelector("textarea").focus();
  }
  if (button && "ticks" in button.dataset) {
    for (const box of button.form.querySelectorAll("[name=pilih], [name=tiket]")) box.checked = true;
  }
  for (const field of button?.form?.querySelectorAll(".cluster :is([name=jawaban], [name=judul])") ?? []) {
    field.required = "needsAnswer" in button.dataset;
  }
});
