// Records a voice note into the form's file input. Without a microphone API (plain HTTP), the input stays as it is
// and opens the phone's own recorder.
const MAX_MS = 5 * 60 * 1000;

function prepare(box) {
  const input = box.querySelector("input[type=file]");
  const button = box.querySelector("[data-record]");
  const label = button.querySelector("span");
  const player = box.querySelector("audio");
  const status = box.querySelector("[role=status]");
  let recorder;
  let sendWhenStopped = false;

  function keep(chunks) {
    const type = recorder.mimeType.split(";")[0];
    const files = new DataTransfer();
    files.items.add(new File(chunks, `voice.${type.split("/")[1]}`, { type }));
    input.files = files.files;
    player.src = URL.createObjectURL(input.files[0]);
    player.hidden = false;
    label.textContent = box.dataset.againText;
    status.textContent = box.dataset.readyText;
    box.classList.remove("is-recording");
    if (sendWhenStopped) input.form.requestSubmit();
  }

  async function start() {
    let stream;
    try {
      stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    } catch {
      status.textContent = box.dataset.refusedText;
      input.closest(".field").hidden = false;
      return;
    }
    const chunks = [];
    recorder = new MediaRecorder(stream);
    const limit = setTimeout(() => recorder.stop(), MAX_MS);
    recorder.ondataavailable = ({ data }) => chunks.push(data);
    recorder.onstop = () => {
      clearTimeout(limit);
      stream.getTracks().forEach((track) => track.stop());
      keep(chunks);
    };
    recorder.start();
    box.classList.add("is-recording");
    label.textContent = box.dataset.stopText;
    status.textContent = box.dataset.recordingText;
  }

  button.hidden = false;
  input.closest(".field").hidden = true;
  button.addEventListener("click", () => (recorder?.state === "recording" ? recorder.stop() : start()));
  // Pressing Send in mid-recording must not lose what was said.
  input.form.addEventListener("submit", (event) => {
    if (recorder?.state !== "recording") return;
    event.preventDefault();
    sendWhenStopped = true;
    recorder.stop();
  });
}

if (navigator.mediaDevices && window.MediaRecorder) document.querySelectorAll("[data-voice]").forEach(prepare);
