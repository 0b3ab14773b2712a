// Draws each map part. django-leaflet's own tag would start it from an inline script, which the CSP forbids.
const PIN_PX = 30;
const DOT_PX = 20;
const PHOTO_PX = 46;

function textElement(text) {
  return Object.assign(document.createElement("span"), { textContent: text ?? "" });
}

function pin({ properties }, position) {
  const { kind = "place", label = "", number, image } = properties ?? {};
  const size = image ? PHOTO_PX : number || kind === "home" ? PIN_PX : DOT_PX;
  const html = image ? Object.assign(new Image(), { src: image, alt: "" }) : textElement(number);
  // A picture stands above its spot, so that it does not hide the pin of the stay there.
  const iconAnchor = [size / 2, image ? size + PIN_PX / 3 : size / 2];
  const icon = L.divIcon({ html, className: `map-pin map-pin-${kind}`, iconSize: [size, size], iconAnchor });
  const marker = L.marker(position, { icon, title: label, keyboard: false, zIndexOffset: image ? -500 : size * 10 });
  if (label && !image) {
    marker.bindTooltip(textElement(label), { permanent: true, direction: "bottom", offset: [0, size / 2 - 4], opacity: 1 });
  }
  return marker;
}

function hideCrowdedLabels(element) {
  const pins = [...element.querySelectorAll(".map-pin:not(.map-pin-photo)")].map((pin) => pin.getBoundingClientRect());
  // A pin counts by its middle, since each label touches its own.
  const shown = pins.map(({ x, y, width, height }) => new DOMRect(x + width / 4, y + height / 4, width / 2, height / 2));
  for (const label of element.querySelectorAll(".leaflet-tooltip")) {
    const box = label.getBoundingClientRect();
    const crowded = shown.some((o) => box.left < o.right && o.left < box.right && box.top < o.bottom && o.top < box.bottom);
    label.classList.toggle("is-crowded", crowded);
    if (!crowded) shown.push(box);
  }
}

function lightWithRows(id, layer) {
  for (const row of document.querySelectorAll(`[data-map-feature~="${CSS.escape(id)}"]`)) {
    for (const [type, lit] of Object.entries({ mouseenter: true, focusin: true, mouseleave: false, focusout: false })) {
      row.addEventListener(type, () => layer.getElement()?.classList.toggle("is-lit", lit));
    }
  }
}

function draw(element) {
  if (element.leafletMap) return;
  const map = L.Map.djangoMap(element, {
    djoptions: JSON.parse(element.dataset.options),
    scrollWheelZoom: false,
    dragging: !L.Browser.mobile, // One finger scrolls the page; two move the map.
    zoomSnap: 0.25,
  });
  element.leafletMap = map;
  const features = L.geoJSON(JSON.parse(element.dataset.geojson), {
    pointToLayer: pin,
    style: ({ properties }) => ({ className: `map-line map-line-${properties?.kind ?? "route"}`, weight: 4 }),
    onEachFeature({ properties }, layer) {
      if (properties?.url) layer.on("click", () => location.assign(properties.url));
      if (properties?.id) lightWithRows(properties.id, layer);
    },
  });
  const bounds = features.getBounds();
  const padding = () => [Math.min(72, element.clientWidth / 7), Math.min(62, element.clientHeight / 6)];
  const fit = () => bounds.isValid() && map.fitBounds(bounds, { padding: padding(), maxZoom: 17, animate: false });
  if (!fit()) map.setView([30, 0], 2);
  features.addTo(map);
  map.on("zoomend", () => hideCrowdedLabels(element));
  hideCrowdedLabels(element);
  map.on("resize", fit);
  new ResizeObserver(() => map.invalidateSize()).observe(element);
  element.dispatchEvent(new CustomEvent("map:ready", { bubbles: true, detail: { map, features } }));
}

const drawAll = () => document.querySelectorAll(".map[data-geojson]").forEach(draw);
document.addEventListener("DOMContentLoaded", drawAll);
document.addEventListener("htmx:afterSettle", drawAll);
