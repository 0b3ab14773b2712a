// Collects taps on the map into the form's hidden list of [lat, lon].
const input = document.getElementById("id_points");
const undo = document.getElementById("route-undo");

function storedPoints() {
  const stored = JSON.parse(input.value || "null");
  return Array.isArray(stored) ? stored : [];
}

document.addEventListener("map:ready", ({ detail: { map } }) => {
  const points = storedPoints();
  const drawing = L.layerGroup().addTo(map);

  function show() {
    input.value = JSON.stringify(points);
    document.getElementById("route-count").textContent = points.length;
    undo.disabled = !points.length;
    drawing.clearLayers();
    L.polyline(points, { className: "map-line-drawn", weight: 5 }).addTo(drawing);
    for (const point of points) L.circleMarker(point, { className: "map-line-drawn", radius: 4 }).addTo(drawing);
  }

  function add(position) {
    const { lat, lng } = position.wrap();
    points.push([Number(lat.toFixed(6)), Number(lng.toFixed(6))]);
    show();
  }

  map.doubleClickZoom.disable();
  map.on("click", ({ latlng }) => add(latlng));
  map.on("keydown", ({ originalEvent: { key, target } }) => {
    if (key === "Enter" && target === map.getContainer()) add(map.getCenter());
  });
  undo.addEventListener("click", () => {
    points.pop();
    show();
  });
  show();
});
