// Which variables get an arrow, and where the arrows end.

const MOST_ARROWS = 16;
// The longest arrow, as a part of the cloud's longer side.
const ARROW_REACH = 0.35;

// Right, up, left and down take turns to choose, so that both ends of both components have arrows.
function chooseArrows(variables, across, up) {
  const tips = variables.map(({ name, tip }) => ({ name, x: tip[across.index], y: tip[up.index] }));
  const directions = [({ x }) => x, ({ y }) => y, ({ x }) => -x, ({ y }) => -y];
  const rankings = directions.map((reach) => [...tips].sort((a, b) => reach(b) - reach(a)));
  const inTurn = tips.flatMap((_, place) => rankings.map((ranking) => ranking[place]));
  return [...new Set(inTurn)].slice(0, MOST_ARROWS);
}

// They start at the average row, and are all stretched alike.
function placeArrows(variables, across, up) {
  const chosen = chooseArrows(variables, across, up);
  const side = Math.max(...[across.scores, up.scores].map(extentOf).map(({ low, high }) => high - low));
  const stretch = (ARROW_REACH * side) / (Math.max(...chosen.map(({ x, y }) => Math.hypot(x, y))) || 1);
  return chosen.map(({ name, x, y }) => ({ name, x: across.mean + x * stretch, y: up.mean + y * stretch }));
}
