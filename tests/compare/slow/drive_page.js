// Added to a report by test_reports.py. Uses the page as a reader would, and leaves what it saw.
const seen = { errors: [] };
addEventListener("error", (event) => seen.errors.push(event.message));
const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
const numbers = (text) => text.split(",").map(Number);

// How many pixels come close to a colour of the style sheet.
function pixelsOf(canvas, name) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.fillStyle = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  pen.fillRect(0, 0, 1, 1);
  const wanted = pen.getImageData(0, 0, 1, 1).data;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let i = 0; i < data.length; i += 4) {
    count += data[i + 3] > 0 && [0, 1, 2].every((j) => Math.abs(data[i + j] - wanted[j]) < 16);
  }
  return count;
}

// Notes each label, and those that leave their canvas or lie on an earlier one of the same drawing.
seen.overprinted = [];
const fillText = CanvasRenderingContext2D.prototype.fillText;
const scale = CanvasRenderingContext2D.prototype.scale;
CanvasRenderingContext2D.prototype.scale = function (...factors) {
  this.boxes = [];
  scale.call(this, ...factors);
};
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  (this.canvas.labels ??= new Set()).add(text);
  const ink = this.measureText(text);
  const [a, b] = [[x, y - ink.actualBoundingBoxAscent], [x + ink.width, y + ink.actualBoundingBoxDescent]]
    .map((corner) => this.getTransform().transformPoint(new DOMPoint(...corner)));
  const box = { left: Math.min(a.x, b.x), right: Math.max(a.x, b.x), top: Math.min(a.y, b.y),
    bottom: Math.max(a.y, b.y) };
  if (box.left < 0 || box.top < 0 || box.right > this.canvas.width || box.bottom > this.canvas.height
    || this.boxes.some((other) => box.left < other.right && other.left < box.right
      && box.top < other.bottom && other.top < box.bottom)) seen.overprinted.push(text);
  this.boxes.push(box);
  fillText.call(this, text, x, y);
};

addEventListener("load", async () => {
  for (let depth = 0; depth < 2; depth++) {
    for (const details of document.querySelectorAll("details")) details.open = true;
    await pause();
  }
  const canvases = [...document.querySelectorAll("canvas")];
  seen.plots = canvases.map((canvas) => ({
    title: canvas.parentNode.querySelector("b").textContent,
    legend: canvas.nextSibling.textContent,
    labels: [...canvas.labels],
    split: canvas.classList.contains("split"),
    span: numbers(canvas.dataset.span),
    pixels: Object.fromEntries(
      ["curve-0", "curve-1", "window", "bad"].map((name) => [name, pixelsOf(canvas, name)])),
  }));

  const box = canvases[0].getBoundingClientRect();
  const range = () => numbers(canvases.at(-1).dataset.range);
  const drag = (from, to, shiftKey) => {
    for (const [type, share] of [["pointerdown", from], ["pointermove", to], ["pointerup", to]]) {
      canvases[0].dispatchEvent(
        new PointerEvent(type, { clientX: box.left + share * box.width, shiftKey }));
    }
    return range();
  };
  Object.assign(seen, { whole: range(), zoomed: drag(0.4, 0.5), panned: drag(0.6, 0.3, true) });
  canvases[0].dispatchEvent(new MouseEvent("dblclick"));
  seen.restored = range();
  seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
  seen.tallest_row = Math.max(0, ...[...document.querySelectorAll("tr")].map((row) => row.offsetHeight));
  seen.text = document.body.innerText;
  seen.tags = [...new Set([...document.querySelectorAll("*")].map((node) => node.localName))];
  seen.pictures = [...document.images].map((image) => image.naturalWidth && image.src.split(";")[0]);
  seen.loaded = performance.getEntriesByType("resource").length;
  document.body.textContent = `SEEN ${encodeURIComponent(JSON.stringify(seen))} `;
});
