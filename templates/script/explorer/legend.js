// The explorer's legend. A click on an entry singles out its rows.

function showLegend(explorer) {
  const { name, series } = explorer.colouring;
  const buttons = series.map((look, member) => {
    const swatch = element("canvas", { width: 28, height: 28 });
    swatch.setAttribute("aria-hidden", "true");
    drawMarker(swatch.getContext("2d"), look, 14, 14, 9);
    const button = element("button", { type: "button", title: say("single_out") }, swatch, look.name);
    button.setAttribute("aria-pressed", member === explorer.singledOut);
    button.onclick = () => {
      explorer.singledOut = explorer.singledOut === member ? null : member;
      buttons.forEach((each, index) => each.setAttribute("aria-pressed", index === explorer.singledOut));
      explorer.redraw();
    };
    return button;
  });
  control("legend").replaceChildren(...(name ? [element("strong", {}, name), ...buttons] : []));
}
