// A book takes some seconds, and a plain download would give no sign of it.
for (const form of document.querySelectorAll("[data-pdf]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = event.submitter;
    if (form.querySelector("[aria-busy]")) return;
    const query = new URLSearchParams(new FormData(form));
    if (button.name) query.set(button.name, button.value);
    const url = `${form.action}?${query}`;
    button.setAttribute("aria-busy", "true");
    const response = await fetch(url, { redirect: "error" }).catch(() => null);
    const file = response?.headers.has("Content-Disposition") && (await response.blob());
    button.removeAttribute("aria-busy");
    // The server's own page says what went wrong, or is the sheet to print.
    if (!file) return location.assign(url);
    const name = response.headers.get("Content-Disposition").match(/(?:''|")(.+\.pdf)/)[1];
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: decodeURIComponent(name) }).click();
  });
}
