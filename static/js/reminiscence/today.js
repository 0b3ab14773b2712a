// The server sends days of parts, each with the span in which it is true. This shows those that hold now, so the
// screen stays right through midnight, clock changes and a lost network.
import { keepLive, post } from "./live.js";

const main = document.querySelector("main");
const OUT_OF_TOUCH_MS = 60_000;
const stored = (name, otherwise) => JSON.parse(localStorage.getItem(name)) ?? otherwise;
const store = (name, value) => localStorage.setItem(name, JSON.stringify(value));
const inZone = (options) => new Intl.DateTimeFormat(main.dataset.locale, { timeZone: main.dataset.zone, ...options });
const clock = inZone({ hour: "numeric", minute: "2-digit", hourCycle: main.dataset.hourCycle });
let lastContact = -Infinity;

// A spare tablet's own clock is often wrong.
const now = () => Date.now() + stored("clockErrorMs", 0);

function holds({ dataset }) {
  // With no word from the server, a picture may since have been hidden, and the phone may have left home.
  const isUnsure = "needsContact" in dataset && performance.now() - lastContact > OUT_OF_TOUCH_MS;
  return !isUnsure && dataset.from * 1000 <= now() && now() < dataset.until * 1000;
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function tick() {
  const done = stored("done", {});
  const reminder = [...main.querySelectorAll(".reminder")].find((part) => holds(part) && !(part.dataset.key in done));
  for (const part of main.querySelectorAll("[data-from]")) {
    part.hidden = part.matches(".reminder") ? part !== reminder : !holds(part);
  }
  const heading = main.querySelector(".now[data-from]:not([hidden])");
  const spare = main.querySelector("[data-spare]");
  spare.hidden = Boolean(heading);
  if (!heading) {
    write(spare.querySelector("h1"), inZone({ weekday: "long" }).format(now()));
    write(spare.querySelector("p"), inZone({ dateStyle: "long" }).format(now()));
  }
  document.body.classList.toggle("is-night", heading?.dataset.dark !== undefined);
  write(main.querySelector(".clock"), clock.format(now()));
}

async function sendDone() {
  for (const [key, { at, sent }] of Object.entries(stored("done", {}))) {
    if (sent) continue;
    const response = await post(main.dataset.doneUrl, new URLSearchParams({ key, at })).catch(() => null);
    if (!response?.ok) return;
    const recent = Object.entries(stored("done", {})).filter(([, one]) => !one.sent || now() - one.at < 3 * 86_400_000);
    store("done", { ...Object.fromEntries(recent), [key]: { at, sent: true } });
  }
}

main.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const step = button?.closest("[data-step]");
  if (!step) return;
  if (button.dataset.do === "done") {
    store("done", { ...stored("done", {}), [step.closest(".reminder").dataset.key]: { at: Math.round(now()) } });
    tick();
    sendDone();
    return;
  }
  const other = button.dataset.do === "next" ? step.nextElementSibling : step.previousElementSibling;
  [step.hidden, other.hidden] = [true, false];
  other.focus();
});
main.addEventListener("error", ({ target }) => (target.hidden = true), { capture: true });

keepLive(main, {
  onChange() {
    tick();
    navigator.serviceWorker?.controller?.postMessage(location.pathname);
  },
  onContact(response) {
    lastContact = performance.now();
    const errorMs = response.headers.get("X-Now-Ms") - Date.now();
    store("clockErrorMs", Math.abs(errorMs) > 30_000 ? errorMs : 0);
    tick();
    sendDone();
  },
});
tick();
setInterval(tick, 1000);

const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
if (main.dataset.stayAwake !== undefined) {
  stayAwake();
  document.addEventListener("visibilitychange", stayAwake);
}

async function offerPush(registration) {
  const button = document.querySelector("[data-push-key]");
  if (!button || !registration.pushManager || Notification.permission === "denied") return;
  const save = (subscription) => post(button.dataset.url, new URLSearchParams({ subscription: JSON.stringify(subscription) }));
  const existing = await registration.pushManager.getSubscription();
  if (existing) return save(existing);
  button.hidden = false;
  button.addEventListener("click", async () => {
    const options = { userVisibleOnly: true, applicationServerKey: button.dataset.pushKey };
    button.hidden = await registration.pushManager.subscribe(options).then(save).then(({ ok }) => ok, () => false);
  });
}

if (navigator.serviceWorker && main.dataset.worker) {
  navigator.serviceWorker.register(main.dataset.worker).then(() => navigator.serviceWorker.ready).then((registration) => {
    registration.active.postMessage(location.pathname);
    return offerPush(registration);
  }).catch(() => {});
}
