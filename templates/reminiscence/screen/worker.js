// Keeps the Today and reminder pages for when there is no network, and shows pushed reminders.
const CACHE = "screen";
const PAGES = {{ pages|safe }};
const WAIT_MS = 5000;

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

// A page asks for this whenever it has changed. Whatever no kept page uses any more is dropped.
async function keep(path) {
  const page = await fetch(path);
  if (!page.ok) return;
  const cache = await caches.open(CACHE);
  await cache.put(path, page);
  const wanted = new Set({{ kept|safe }});
  for (const keptPath of PAGES) {
    const html = (await (await cache.match(keptPath))?.text()) ?? "";
    for (const [, url] of html.matchAll(/(?:<link[^>]* href|<script[^>]* src|<img data-keep src)="(\/[^"]+)"/g)) wanted.add(url);
  }
  for (const request of await cache.keys()) if (!wanted.has(new URL(request.url).pathname)) await cache.delete(request);
  for (const url of wanted) if (!PAGES.includes(url) && !(await cache.match(url))) await cache.add(url).catch(() => {});
}

async function networkFirst(request) {
  const kept = await caches.match(request, { ignoreVary: true, ignoreSearch: true });
  if (!kept) return fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, WAIT_MS));
  const response = await Promise.race([fetch(request).catch(() => null), late]);
  // A screen that was unpaired keeps nothing.
  if (response?.status === 404 && request.mode === "navigate") await caches.delete(CACHE);
  return response && response.status < 500 ? response : kept;
}

self.addEventListener("message", (event) => event.waitUntil(keep(event.data).catch(() => {})));
self.addEventListener("fetch", (event) => {
  const { method, headers, url } = event.request;
  if (method !== "GET" || headers.has("X-Live") || headers.has("Range") || !url.startsWith(location.origin)) return;
  event.respondWith(networkFirst(event.request));
});

self.addEventListener("push", (event) => {
  const { title, key } = event.data.json();
  const shown = self.registration.showNotification(title, { tag: key, requireInteraction: true });
  event.waitUntil(Promise.all([shown, keep("{{ phone_page }}").catch(() => {})]));
});
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow("{{ phone_page }}"));
});
