// Turns the cards of a session. Nothing moves or sounds until it is asked to.
import { keepLive, post } from "./live.js";

const main = document.querySelector("main");
const control = (name) => document.querySelector(`[data-do="${name}"]`);
const slides = () => [...main.querySelectorAll(".slide")];
const unreported = new Set();
let current;
let position = 0;

// A voice that is not on the device would send the family's words to the browser's maker.
function localVoice() {
  const voices = window.speechSynthesis?.getVoices() ?? [];
  return voices.find((voice) => voice.localService && voice.lang.startsWith(document.documentElement.lang.slice(0, 2)));
}

function label(button, text) {
  button.querySelector("span").textContent = text;
  button.querySelector(".icon").toggleAttribute("hidden", text === main.dataset.stopText);
}

function showControls() {
  const player = current.querySelector("audio, video");
  const [read, play] = [control("read"), control("play")];
  control("back").toggleAttribute("data-absent", position === 0);
  // It keeps its room, or one tap too many would land on Back.
  control("next").toggleAttribute("data-absent", !current.nextElementSibling);
  read.hidden = !localVoice();
  label(read, window.speechSynthesis?.speaking ? main.dataset.stopText : read.dataset.text);
  play.hidden = !player;
  if (player) label(play, player.paused ? player.dataset.text : main.dataset.stopText);
}

function hush() {
  window.speechSynthesis?.cancel();
  current?.querySelector("audio, video")?.pause();
}

function show(index, { focus = false } = {}) {
  const all = slides();
  position = Math.max(0, Math.min(index, all.length - 1));
  if (all[position] !== current) hush();
  current = all[position];
  for (const slide of all) slide.hidden = slide !== current;
  for (const slide of all.slice(position, position + 3)) slide.querySelectorAll("img").forEach((image) => (image.loading = "eager"));
  if (current.dataset.card) unreported.add(current.dataset.card);
  else report();
  history.replaceState(null, "", `#${position + 1}`);
  showControls();
  if (focus) {
    current.querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  main.dispatchEvent(new CustomEvent("card:shown", { detail: current }));
}

function report() {
  if (!unreported.size) return;
  post(main.dataset.seenUrl, new URLSearchParams([...unreported].map((card) => ["card", card]))).catch(() => {});
  unreported.clear();
}

const actions = {
  back: () => show(position - 1, { focus: true }),
  next: () => show(position + 1, { focus: true }),
  read() {
    const wasSpeaking = speechSynthesis.speaking;
    hush();
    for (const line of wasSpeaking ? [] : current.querySelectorAll(".slide-words > *")) {
      const words = new SpeechSynthesisUtterance(line.innerText);
      speechSynthesis.speak(Object.assign(words, { voice: localVoice(), rate: 0.85, onend: showControls }));
    }
    showControls();
  },
  play() {
    const player = current.querySelector("audio, video");
    const wasPlaying = !player.paused;
    hush();
    if (!wasPlaying) player.play().catch(showControls);
  },
};

for (const [name, action] of Object.entries(actions)) control(name).addEventListener("click", action);
for (const type of ["play", "pause", "ended"]) main.addEventListener(type, showControls, { capture: true });
window.speechSynthesis?.addEventListener("voiceschanged", showControls);
document.addEventListener("keydown", ({ key }) => {
  if (!document.querySelector("dialog[open]")) ({ ArrowLeft: actions.back, ArrowRight: actions.next })[key]?.();
});
addEventListener("pagehide", () => (hush(), report()));
document.addEventListener("visibilitychange", () => document.hidden && report());

const refresh = keepLive(main, {
  onChange() {
    const index = slides().findIndex((slide) => slide.dataset.card === current.dataset.card);
    show(index < 0 ? position : index);
    document.dispatchEvent(new Event("htmx:afterSettle")); // Draws any new map.
  },
});
// The photo above the last pin needs more room than maps usually leave.
main.addEventListener("map:ready", ({ detail: { map, features } }) => {
  const room = { paddingTopLeft: [72, 150], paddingBottomRight: [72, 76], maxZoom: 17, animate: false };
  const fit = () => features.getLayers().length && map.getSize().y && map.fitBounds(features.getBounds(), room);
  map.on("resize", fit);
  fit();
});
main.addEventListener("card:skipped", () => {
  current.remove();
  show(position, { focus: true });
});
main.addEventListener("card:changed", refresh);
show(Number(location.hash.slice(1)) - 1 || 0);
