// Downloads a figure as SVG, with its font.

function standaloneSvg(svg) {
  const copy = svg.cloneNode(true);
  const style = document.createElementNS(svg.namespaceURI, "style");
  style.textContent = `${document.getElementById("fonts")?.textContent ?? ""} text { font-kerning: none }`;
  copy.prepend(style);
  return new XMLSerializer().serializeToString(copy);
}

for (const svg of document.querySelectorAll("figure > .title ~ svg")) {
  addDownload(svg.parentNode.querySelector(".title"), "SVG", "image/svg+xml", () => standaloneSvg(svg));
}
