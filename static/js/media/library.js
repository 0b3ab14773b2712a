// Ticking many photos: a whole month at a tap, or a run of them with Shift.
const form = document.querySelector("form.library");

if (form) {
  const boxesIn = (element) => [...element.querySelectorAll(".tile input")];
  const boxes = boxesIn(form);
  const count = () => (form.querySelector("[data-ticked]").textContent = boxes.filter((box) => box.checked).length);
  let last = -1;

  form.addEventListener("click", ({ target, shiftKey }) => {
    const index = boxes.indexOf(target);
    if (target.closest("[data-tick-all]")) {
      const month = boxesIn(target.closest("section"));
      const tick = month.some((box) => !box.checked);
      for (const box of month) box.checked = tick;
    } else if (index >= 0) {
      const run = shiftKey && last >= 0 ? boxes.slice(Math.min(last, index), Math.max(last, index) + 1) : [];
      for (const box of run) box.checked = target.checked;
      last = index;
    }
    count();
  });

  // Enter would press the form's first button, which sets the date.
  form.querySelector("#hours").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    form.querySelector("[value=shift]").click();
  });
  addEventListener("pageshow", count);
}
