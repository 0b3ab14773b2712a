// The carer's small buttons during a session.
import { post } from "./live.js";

const main = document.querySelector("main");
const bar = document.querySelector(".helper");
const dialog = document.getElementById("telling");
const form = dialog.querySelector("form");
const failure = form.querySelector("[role=alert]");
const responses = new Map(Object.entries(JSON.parse(document.getElementById("responses").textContent)));
const currentCard = () => main.querySelector(".slide:not([hidden])")?.dataset.card;

function showButtons() {
  for (const button of bar.querySelectorAll("button")) {
    button.disabled = !currentCard();
    if (button.hasAttribute("aria-pressed")) button.setAttribute("aria-pressed", responses.get(currentCard()) === button.value);
  }
}

async function send(url, body) {
  const response = await post(url, body).catch(() => null);
  if (response?.ok) return "";
  return response?.status === 422 ? response.text() : document.body.dataset.failedText;
}

for (const button of bar.querySelectorAll("button[value]")) {
  button.addEventListener("click", async () => {
    const card = currentCard();
    const before = responses.get(card);
    const response = before === button.value ? "" : button.value;
    responses.set(card, response);
    if (button.dataset.leaves !== undefined) main.dispatchEvent(new Event("card:skipped"));
    showButtons();
    const problem = await send(bar.dataset.respondUrl, new URLSearchParams({ card, response }));
    bar.querySelector("[role=status]").textContent = problem;
    if (problem) responses.set(card, before);
    showButtons();
  });
}

// The card is noted on opening, since the one on show may change while the carer types.
bar.querySelector("[data-open]").addEventListener("click", () => (form.elements.card.value = currentCard()));
form.addEventListener("submit", async (event) => {
  // The recorder holds the form back while it finishes, and then sends it again.
  if (event.defaultPrevented) return;
  event.preventDefault();
  const save = form.querySelector(".primary");
  if (save.hasAttribute("aria-busy")) return;
  save.setAttribute("aria-busy", "true");
  failure.textContent = await send(form.action, new FormData(form));
  save.removeAttribute("aria-busy");
  if (failure.textContent) return;
  form.reset();
  form.querySelector("audio").hidden = true;
  dialog.close();
  main.dispatchEvent(new Event("card:changed"));
});
dialog.addEventListener("close", () => form.querySelector(".is-recording [data-record]")?.click());
main.addEventListener("card:shown", showButtons);
showButtons();
