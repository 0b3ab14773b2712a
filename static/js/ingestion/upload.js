// Sends files in requests of bounded size, each tried again if the connection drops.
const REQUEST_BYTES = 16 * 2 ** 20;
const REQUEST_PARTS = 100;
const RETRY_WAITS_S = [1, 2, 5, 10, 20, 30, 60, 60, 60];
const GB = 2 ** 30;

const form = document.getElementById("upload");
const words = form.dataset;
const part = (name) => form.querySelector(`[data-${name}]`);
let running = null;

class Refusal extends Error {}

function post(url, body, signal, onProgress = () => {}) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    // fetch() cannot report how much has been sent.
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("POST", url);
    request.setRequestHeader("X-CSRFToken", form.elements.csrfmiddlewaretoken.value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    signal.onabort = () => request.abort();
    request.onloadend = () => {
      if (request.status === 200 && request.response) resolve(request.response);
      else if (request.status === 0 || request.status >= 500) reject(new Error(words.failed));
      else reject(new Refusal(request.response?.error ?? words.failed));
    };
    request.send(body);
  });
}

async function postPatiently(url, body, signal, onProgress) {
  for (const wait of RETRY_WAITS_S) {
    try {
      return await post(url, body, signal, onProgress);
    } catch (error) {
      if (error instanceof Refusal || signal.aborted) throw error;
      part("status").textContent = words.retrying;
      await new Promise((resolve) => { setTimeout(resolve, wait * 1000); signal.onabort = resolve; });
    }
  }
  return post(url, body, signal, onProgress);
}

function* requestsFor(files) {
  let body = new FormData(), bytes = 0, parts = 0;
  for (const [number, { name, file }] of files.entries()) {
    let offset = 0;
    do {
      const content = file.slice(offset, offset + REQUEST_BYTES - bytes);
      for (const field of Object.entries({ number, name, offset, file_size: file.size })) body.append(...field);
      body.append("content", content, "part");
      offset += content.size;
      bytes += content.size;
      if (++parts === REQUEST_PARTS || bytes === REQUEST_BYTES) {
        yield { body, bytes };
        body = new FormData(), bytes = 0, parts = 0;
      }
    } while (offset < file.size);
  }
  if (parts) yield { body, bytes };
}

function showProgress(share) {
  part("status").textContent = words.sending;
  part("percent").textContent = `${Math.floor(100 * share)}%`;
  form.querySelector("progress").value = share;
}

function setRunning(controller, error = "") {
  running = controller;
  part("choosing").hidden = Boolean(controller);
  part("busy").hidden = !controller;
  part("error").hidden = !error;
  part("error").querySelector("p").textContent = error;
  (controller ? part("cancel") : form.elements.files).focus();
}

async function send(listing) {
  if (running) return;
  const controller = new AbortController(), { signal } = controller;
  let urls;
  setRunning(controller);
  showProgress(0);
  try {
    const files = await listing;
    const total = files.reduce((sum, { file }) => sum + file.size, 0);
    if (!files.length) throw new Refusal(words.nothing);
    if (total > words.mostTotalGb * GB || files.some(({ file }) => file.size > words.mostFileGb * GB)) {
      throw new Refusal(words.tooLarge);
    }
    urls = await postPatiently(words.begin, null, signal);
    let sent = 0;
    for (const { body, bytes } of requestsFor(files)) {
      await postPatiently(urls.parts, body, signal, (share) => showProgress((sent + share * bytes) / (total || 1) || 0));
      sent += bytes;
    }
    await postPatiently(urls.start, null, signal);
    running = null;
    location.assign(urls.report);
  } catch (error) {
    if (urls) navigator.sendBeacon(urls.cancel, new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value }));
    form.reset();
    part("file-names").textContent = "";
    setRunning(null, signal.aborted ? "" : error instanceof Refusal ? error.message : words.failed);
  }
}

async function filesBelow(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
  const reader = entry.createReader(), found = [];
  // A reader gives about a hundred entries at a time.
  for (let entries; (entries = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    found.push(await Promise.all(entries.map(filesBelow)));
  }
  return found.flat(2);
}

const named = (files) => [...files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));

form.addEventListener("change", ({ target }) => target.files?.length && send(named(target.files)));
// A drop that misses the zone would otherwise open the file in place of this page.
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  const { items, files } = event.dataTransfer;
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (entries.some((entry) => entry.isDirectory)) send(Promise.all(entries.map(filesBelow)).then((lists) => lists.flat()));
  else if (files.length) send(named(files));
});
part("choose-folder").hidden = !("webkitdirectory" in part("folder"));
part("choose-folder").addEventListener("click", () => part("folder").click());
part("cancel").addEventListener("click", () => running?.abort());
addEventListener("beforeunload", (event) => running && event.preventDefault());
// Coming back with the Back button would show the finished upload as still running.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
