// Behaviour that every page shares, switched on by data attributes. See docs/design-system.md.
const TOAST_MS = 7000;

function on(type, selector, handle, options) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  }, options);
}

export function toast(text, { error = false } = {}) {
  const element = document.getElementById("toast-template").content.firstElementChild.cloneNode(true);
  element.querySelector("p").textContent = text;
  element.classList.toggle("error", error);
  document.querySelector(".toasts").replaceChildren(element);
  expire(element);
}

// Errors and offers to undo stay until they are closed.
function expire(element) {
  if (!element.matches(".error, :has(form)")) setTimeout(() => element.remove(), TOAST_MS);
}

function confirmThenSubmit(form, submitter, question) {
  const dialog = document.getElementById("confirm-dialog");
  dialog.querySelector("p").textContent = question;
  const yes = dialog.querySelector("[value=yes]");
  yes.textContent = submitter?.textContent.trim() || yes.dataset.label;
  dialog.returnValue = "";
  dialog.onclose = () => {
    if (dialog.returnValue !== "yes") return;
    form.dataset.confirmed = "yes";
    form.requestSubmit(submitter);
    delete form.dataset.confirmed;
  };
  dialog.showModal();
}

on("submit", "form", (form, event) => {
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (!question || form.dataset.confirmed) return;
  event.preventDefault();
  event.stopPropagation();
  confirmThenSubmit(form, event.submitter, question);
}, { capture: true });

const clearBusy = () => document.querySelectorAll("form [aria-busy]").forEach((b) => b.removeAttribute("aria-busy"));

// The button is marked rather than disabled, because a disabled button's value is not sent.
on("submit", "form[method=post]", (form, event) => {
  if (event.defaultPrevented || event.submitter?.matches("[data-download]")) return;
  if (form.querySelector(".button[aria-busy]")) event.preventDefault();
  else (event.submitter ?? form.querySelector(".dropzone"))?.setAttribute("aria-busy", "true");
});
addEventListener("pageshow", clearBusy);

// A form that comes back to its own page comes back to the same spot, unless there are errors to read.
on("submit", "form[method=post]", () => sessionStorage.setItem("spot", JSON.stringify([location.pathname, scrollY])));
const [spotPath, spotY] = JSON.parse(sessionStorage.getItem("spot")) ?? [];
sessionStorage.removeItem("spot");
const firstError = document.querySelector("[aria-invalid=true]");
if (firstError) firstError.focus();
else if (spotPath === location.pathname && document.querySelector(".toast")) scrollTo(0, spotY);

async function copy(button, text) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    // A home network's plain HTTP has no clipboard API.
    const area = Object.assign(document.createElement("textarea"), { value: text });
    button.after(area);
    area.select();
    document.execCommand("copy");
    area.remove();
    button.focus();
  }
  toast(document.body.dataset.copiedText);
}

on("click", "[data-copy]", (button) => copy(button, button.dataset.copy));
on("click", "[data-share]", (button) => navigator.share({ text: button.dataset.share }).catch(() => {}));
on("click", "[data-print]", () => print());
on("click", "[data-dismiss]", (button) => button.closest(".toast").remove());
on("click", "[data-open]", (button) => document.getElementById(button.dataset.open).showModal());
on("click", "[data-close]", (button) => button.closest("dialog").close());
on("change", "[data-autosubmit]", (_, event) => event.target.form.requestSubmit());

// The file input covers its drop zone, so the browser itself takes the drop.
on("dragenter", ".dropzone", (zone) => zone.classList.add("is-over"));
for (const type of ["dragleave", "drop"]) on(type, ".dropzone", (zone) => zone.classList.remove("is-over"));
on("change", ".dropzone", (zone, { target }) => {
  const names = zone.querySelector("[data-file-names]");
  if (names) names.textContent = [...target.files].map((file) => file.name).join(", ");
});

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(target)) menu.open = false;
});
on("keydown", ".menu[open]", (menu, { key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
on("toggle", ".menu[open]", (menu) => {
  const items = menu.querySelector(".menu-items");
  if (items.getBoundingClientRect().left < 0) items.classList.add("from-left");
}, { capture: true });

for (const type of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(type, ({ detail }) => {
    if (detail.requestConfig.verb !== "get") toast(document.body.dataset.failedText, { error: true });
  });
}

function prepare() {
  if (navigator.share) document.querySelectorAll("[data-share]").forEach((button) => (button.hidden = false));
}
prepare();
document.addEventListener("htmx:afterSettle", prepare);
document.querySelectorAll(".toast").forEach(expire);
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - tab.parentElement.offsetLeft - tab.parentElement.clientWidth / 3;
}
