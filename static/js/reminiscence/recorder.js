// Records a voice into the form's file input. Browsers offer the microphone only on HTTPS or localhost; elsewhere the
// input itself remains, and opens a phone's own recorder.
function offerRecording(form) {
  const button = form.querySelector("[data-record]");
  if (!button || !navigator.mediaDevices || !window.MediaRecorder) return;
  const label = button.querySelector("span");
  const input = form.querySelector("input[name=voice]");
  const preview = form.querySelector("[data-preview]");
  const idleText = label.textContent;
  let recorder;
  let finished = Promise.resolve();
  const recording = () => recorder?.state === "recording";
  button.hidden = false;

  async function start() {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    const chunks = [];
    recorder = new MediaRecorder(stream);
    recorder.ondataavailable = ({ data }) => chunks.push(data);
    finished = new Promise((resolve) => (recorder.onstop = resolve)).then(() => {
      stream.getTracks().forEach((track) => track.stop());
      const files = new DataTransfer();
      files.items.add(new File(chunks, recorder.mimeType.includes("mp4") ? "voice.m4a" : "voice.webm", { type: recorder.mimeType }));
      input.files = files.files;
      Object.assign(preview, { src: URL.createObjectURL(input.files[0]), hidden: false });
      label.textContent = idleText;
    });
    recorder.start();
    label.textContent = button.dataset.stopText;
  }

  button.addEventListener("click", () => {
    if (recording()) recorder.stop();
    else start().catch(() => (label.textContent = button.dataset.refusedText));
  });
  // Saving in mid-sentence keeps what was said so far.
  form.addEventListener("submit", (event) => {
    if (!recording()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    recorder.stop();
    finished.then(() => form.requestSubmit(event.submitter));
  }, { capture: true });
  form.closest("dialog")?.addEventListener("close", () => recording() && recorder.stop());
  form.addEventListener("reset", () => (preview.hidden = true));
}

document.querySelectorAll("form:has([data-record])").forEach(offerRecording);
