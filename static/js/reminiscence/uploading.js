// A form that sends itself has no button to look busy.
const bar = document.querySelector("progress.uploading");
bar.closest("form").addEventListener("submit", () => (bar.hidden = false));
addEventListener("pageshow", () => (bar.hidden = true));
