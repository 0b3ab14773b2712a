// Keeps an open screen true to the server, so that whatever a carer hides goes from it within moments.
const POLL_MS = 2500;
const TIMEOUT_MS = 10000;

export function post(url, body) {
  const headers = JSON.parse(document.body.getAttribute("hx-headers"));
  return fetch(url, { method: "POST", headers, body, keepalive: body instanceof URLSearchParams, redirect: "error" });
}

// Only the parts whose markup changed are replaced: the rest keep playing, and keep the focus.
export function keepLive(root, { onChange, onContact = () => {} }) {
  const sources = new WeakMap();
  const lists = (node) => [...node.querySelectorAll("[data-live]")];
  for (const list of lists(root)) for (const part of list.children) sources.set(part, part.outerHTML);
  let etag = "";
  let markup = "";

  function merge(list, fresh) {
    const known = new Map([...list.children].map((part) => [sources.get(part), part]));
    const parts = [...fresh.children].map((part) => {
      const kept = known.get(part.outerHTML);
      known.delete(part.outerHTML);
      if (!kept) sources.set(part, part.outerHTML);
      return kept ?? part;
    });
    for (const part of [...list.children]) if (!parts.includes(part)) part.remove();
    parts.forEach((part, index) => list.children[index] === part || list.insertBefore(part, list.children[index] ?? null));
  }

  async function refresh() {
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
    try {
      const headers = { "X-Live": "1", "If-None-Match": etag };
      const response = await fetch(location.pathname + location.search, { headers, redirect: "manual", signal: giveUp.signal });
      if (response.status === 404 || response.type === "opaqueredirect") {
        root.replaceChildren();
        location.reload();
        return;
      }
      if (response.status === 200) {
        const text = await response.text();
        const template = Object.assign(document.createElement("template"), { innerHTML: text });
        const fresh = lists(template.content);
        // A hotel's or a router's own page is not an answer from us.
        if (!fresh.length) return;
        etag = response.headers.get("ETag") ?? "";
        if (text !== markup) {
          markup = text;
          lists(root).forEach((list, index) => merge(list, fresh[index]));
          onChange();
        }
      }
      if (response.status === 200 || response.status === 304) onContact(response);
    } catch {
      // No network. The person is told nothing, and the next turn tries again.
    } finally {
      clearTimeout(timer);
    }
  }

  (async function poll() {
    if (!document.hidden) await refresh();
    setTimeout(poll, POLL_MS);
  })();
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  return refresh;
}
