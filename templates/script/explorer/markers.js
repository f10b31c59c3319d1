// The shapes of the static figures, under matplotlib's names for them.

// The corners of a polygon, or with two radii, of a star.
function polygon(corners, degrees, ...radii) {
  return Array.from({ length: corners }, (_, corner) => {
    const angle = 2 * Math.PI * (degrees / 360 + corner / corners);
    const radius = radii[corner % radii.length];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

const SHAPES = {
  o: polygon(14, 0, 1),
  s: polygon(4, 45, 1.25),
  "^": polygon(3, 0, 1.35),
  D: polygon(4, 0, 1.25),
  v: polygon(3, 180, 1.35),
  P: polygon(8, 0, 1.5, 0.55),
  X: polygon(8, 45, 1.5, 0.55),
  "*": polygon(10, 0, 1.5, 0.65),
  "<": polygon(3, 270, 1.35),
  ">": polygon(3, 90, 1.35),
  p: polygon(5, 0, 1.2),
  d: polygon(4, 0, 1.45, 0.85),
  ".": polygon(8, 0, 0.7),
};

function drawMarker(pen, { color, marker }, left, top, size) {
  pen.fillStyle = color;
  pen.beginPath();
  for (const [x, y] of SHAPES[marker]) pen.lineTo(left + x * size, top + y * size);
  pen.fill();
}
