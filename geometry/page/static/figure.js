// Draws what was read over the picture, and lights up the parts of a step or a fact.

const svg = document.getElementById("seen");
let figure = null;

function add(tag, attributes, parent = svg) {
  const element = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

function line([from, to], style, parent) {
  const [[x1, y1], [x2, y2]] = [figure.points[from], figure.points[to]];
  add("line", { x1, y1, x2, y2, class: style }, parent);
}

function dot(name, style, parent) {
  const [cx, cy] = figure.points[name];
  add("circle", { cx, cy, r: Math.max(...figure.size) / 110, class: style }, parent);
}

export function draw(read) {
  figure = read;
  svg.replaceChildren();
  svg.toggleAttribute("hidden", !figure);
  if (!figure) return;
  const [width, height] = figure.size, letter = Math.max(width, height) / 26;
  svg.setAttribute("viewBox", [-letter, -letter, width + 2 * letter, height + 2 * letter].join(" "));
  add("image", { href: figure.picture, x: -0.5, y: -0.5, width, height });
  for (const ends of figure.lines) line(ends, "");
  for (const [centre, r] of figure.circles) {
    const [cx, cy] = figure.points[centre];
    add("circle", { cx, cy, r });
  }
  for (const [x, y, right, bottom] of figure.labels) add("rect", { x, y, width: right - x, height: bottom - y });
  for (const [name, [x, y]] of Object.entries(figure.points)) {
    dot(name, "dot");
    if (/^P\d+$/.test(name)) add("text", { x: x + letter / 4, y: y - letter / 4, "font-size": letter }).textContent = name;
  }
  add("g", { id: "lit" });
}

export function lightsUp(element, parts) {
  const show = (shown) => () => {
    const group = document.getElementById("lit");
    group.replaceChildren();
    for (const ends of shown.segments) line(ends, "lit", group);
    for (const name of shown.points) dot(name, "lit", group);
  };
  for (const event of ["mouseenter", "focusin"]) element.addEventListener(event, show(parts));
  for (const event of ["mouseleave", "focusout"]) element.addEventListener(event, show({ segments: [], points: [] }));
}
