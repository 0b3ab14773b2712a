import { toast } from "./ui.js";

for (const select of document.querySelectorAll("select[data-own-zone]")) {
  select.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  // A browser may know its zone by a name that the list lacks, and a folded field cannot ask for another.
  if (!select.value) select.closest("details")?.setAttribute("open", "");
}

for (const button of document.querySelectorAll("[data-locate]")) {
  // Browsers tell their position only to localhost and HTTPS.
  button.hidden = !window.isSecureContext;
  button.addEventListener("click", () =>
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => {
        const input = document.getElementById(button.dataset.locate);
        input.value = `${coords.latitude.toFixed(6)}, ${coords.longitude.toFixed(6)}`;
      },
      () => toast(button.dataset.failed),
      { enableHighAccuracy: true, timeout: 15000 },
    ),
  );
}
