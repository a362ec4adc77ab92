// Draws the figures that figure.h describes. Users' text reaches the page only as textContent.
"use strict";

const MARGIN = { left: 62, right: 10, top: 6, bottom: 34 };
const HELP = "Drag across a plot to zoom, Shift-drag to pan, double-click to see it all.";

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const curveColour = (index) => colour(`curve-${index % 6}`);
const short = (value, digits) => String(Number(value.toPrecision(digits)));
const withUnit = (text, unit) => (unit ? `${text} ${unit}` : text);

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(
    Object.assign(document.createElement(tag), { className, textContent: text }));
}

function floats(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float32Array(bytes.buffer);
}

// Both forms of curve, as a place, a lowest and a highest value for each index.
function readCurve(curve) {
  const y = floats(curve.y);
  if (curve.x === undefined) {
    return { name: curve.name, count: y.length / 2, x: (i) => curve.start + i * curve.step,
      low: (i) => y[2 * i], high: (i) => y[2 * i + 1], reach: curve.step };
  }
  const x = floats(curve.x);
  return { name: curve.name, count: y.length, x: (i) => x[i], low: (i) => y[i], high: (i) => y[i],
    reach: 0 };
}

// Maps values from `low` to `high` onto pixels from `from` to `to`.
function axis(low, high, from, to, log) {
  const warp = log ? Math.log10 : (value) => value;
  let [a, b] = low <= high ? [warp(low), warp(high)] : [0, 1];
  if (a === b) [a, b] = [a - (Math.abs(a) / 10 || 1), b + (Math.abs(b) / 10 || 1)];
  const unwarp = (value) => (log ? 10 ** value : value);
  return {
    pixel: (value) => from + ((warp(value) - a) / (b - a)) * (to - from),
    value: (pixel) => unwarp(a + ((pixel - from) / (to - from)) * (b - a)),
    ticks(wanted) {
      if (log && b - a >= 0.8 && b - a < 2) {
        const round = [0, 1, 2].flatMap((i) => [1, 2, 5].map((m) => m * 10 ** (Math.floor(a) + i)));
        return round.filter((tick) => warp(tick) >= a && warp(tick) <= b);
      }
      const decades = log && b - a >= 1.5;
      const [first, last] = decades ? [a, b] : [unwarp(a), unwarp(b)];
      const rough = Math.max((last - first) / wanted, decades ? 1 : 0);
      const power = 10 ** Math.floor(Math.log10(rough));
      const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough * 0.999);
      const ticks = [];
      for (let i = Math.ceil(first / step); i * step <= last && ticks.length < 20; i++) {
        ticks.push(decades ? 10 ** (i * step) : i * step);
      }
      return ticks;
    },
  };
}

function extent(values, log) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value) || (log && value <= 0)) continue;
    [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

class Plot {
  // `view` is shared by the plots that zoom together.
  constructor(parent, figure, view) {
    Object.assign(this, { figure, view });
    const frame = add(parent, "figure");
    const caption = add(frame, "figcaption");
    add(caption, "b", "", figure.title);
    add(caption, "span", "quiet", figure.subtitle ?? "");
    this.canvas = add(frame, "canvas");
    this.canvas.setAttribute("aria-label", `Plot of ${figure.title}`);
    this.legend = add(frame, "div", "legend");
    view.plots.push(this);
    this.listen();
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  listen() {
    const { canvas, view } = this;
    const at = (event) => event.clientX - canvas.getBoundingClientRect().left;
    const show = (range) => {
      view.range = range;
      for (const plot of view.plots) plot.draw();
    };
    let drag = null;
    canvas.onpointerdown = (event) => {
      drag = { from: at(event), x: this.x, pans: event.shiftKey };
      if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (drag?.pans) {
        const ends = [MARGIN.left, canvas.clientWidth - MARGIN.right];
        show(ends.map((end) => drag.x.value(end + drag.from - at(event))));
      } else if (drag) {
        this.draw([drag.from, at(event)]);
      }
      this.describe(this.x.value(at(event)));
    };
    canvas.onpointerup = (event) => {
      const zooms = drag && !drag.pans && Math.abs(at(event) - drag.from) > 3;
      show(zooms ? extent([drag.from, at(event)].map(drag.x.value)) : view.range);
      drag = null;
    };
    canvas.onpointercancel = () => (drag = null);
    canvas.onpointerleave = () => this.describe();
    canvas.ondblclick = () => show(null);
  }

  // The legend, with each curve's value at `x` if that is given.
  describe(x) {
    this.legend.replaceChildren();
    if (x !== undefined) add(this.legend, "span", "quiet", withUnit(short(x, 6), this.figure.x_unit));
    this.curves.forEach((curve, index) => {
      let text = curve.name;
      if (x !== undefined && curve.count) {
        let best = 0;
        for (let i = 1; i < curve.count; i++) {
          if (Math.abs(curve.x(i) - x) < Math.abs(curve.x(best) - x)) best = i;
        }
        const ends = new Set([curve.low(best), curve.high(best)].map((end) => short(end, 5)));
        text += ` ${withUnit([...ends].join(" to "), this.figure.unit)}`;
      }
      if (text) add(this.legend, "span", "", `━ ${text}`).style.color = curveColour(index);
    });
  }

  *places() {
    for (const curve of this.curves) for (let i = 0; i < curve.count; i++) yield curve.x(i);
  }

  *values([from, to]) {
    for (const curve of this.curves) {
      for (let i = 0; i < curve.count; i++) {
        if (curve.x(i) + curve.reach < from || curve.x(i) > to) continue;
        yield curve.low(i);
        yield curve.high(i);
      }
    }
  }

  // Zoomed in, the values fill the height. Otherwise those of the window do, with the limits.
  placeAxes(width, height) {
    const { figure, view } = this;
    this.whole ??= extent(this.places(), figure.log_x);
    this.range = view.range ?? this.whole;
    this.span = extent(this.values(this.range), figure.log_y);
    const judged = figure.window ? extent(this.values(figure.window), figure.log_y) : [];
    const limits = (figure.limits ?? []).map((limit) => limit.at);
    const overview = [...(judged[0] <= judged[1] ? judged : this.span), ...limits];
    const [low, high] = extent(view.range ? this.span : overview, figure.log_y);
    this.x = axis(...this.range, MARGIN.left, width - MARGIN.right, figure.log_x);
    const inner = axis(low, high, height - MARGIN.bottom - 8, MARGIN.top + 14, figure.log_y);
    this.y = axis(inner.value(height - MARGIN.bottom), inner.value(MARGIN.top),
      height - MARGIN.bottom, MARGIN.top, figure.log_y);
  }

  drawGrid(pen, width, height) {
    const { figure } = this;
    const bottom = height - MARGIN.bottom;
    const label = (tick) => (tick && Math.abs(tick) < 1e-4 ? Number(short(tick, 7)).toExponential()
      : short(tick, 7));
    Object.assign(pen, { strokeStyle: colour("line"), fillStyle: colour("quiet"), textAlign: "right" });
    for (const tick of this.y.ticks(5)) {
      const y = Math.round(this.y.pixel(tick)) + 0.5;
      line(pen, MARGIN.left, y, width - MARGIN.right, y);
      pen.fillText(label(tick), MARGIN.left - 5, y + 4, MARGIN.left - 19);
    }
    pen.textAlign = "center";
    for (const tick of this.x.ticks(width / 80)) {
      const x = Math.round(this.x.pixel(tick)) + 0.5;
      line(pen, x, MARGIN.top, x, bottom);
      pen.fillText(label(tick), x, bottom + 14);
    }
    pen.fillText(figure.x_unit ? `${figure.x_label} (${figure.x_unit})` : figure.x_label ?? "",
      (MARGIN.left + width) / 2, bottom + 29);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText(figure.unit ?? "", -(MARGIN.top + bottom) / 2, 10);
    pen.restore();
  }

  // Steps that share a pixel become one upright stroke.
  drawCurve(pen, curve, width) {
    let column = null;
    let down = false;
    const finish = () => {
      if (!column) return;
      pen[down ? "lineTo" : "moveTo"](column.x, this.y.pixel(column.low));
      pen.lineTo(column.x, this.y.pixel(column.high));
      [column, down] = [null, true];
    };
    pen.beginPath();
    for (let i = 0; i < curve.count; i++) {
      const [x, low, high] = [this.x.pixel(curve.x(i)), curve.low(i), curve.high(i)];
      if (curve.reach && (this.x.pixel(curve.x(i + 1)) < 0 || this.x.pixel(curve.x(i - 1)) > width)) {
        continue;
      }
      if (!Number.isFinite(x + this.y.pixel(low))) {
        finish();
        down = false;
      } else if (column && curve.reach && x - column.x < 0.5) {
        [column.low, column.high] = [Math.min(column.low, low), Math.max(column.high, high)];
      } else {
        finish();
        column = { x, low, high };
      }
    }
    finish();
    pen.stroke();
  }

  drawLines(pen, width, height) {
    Object.assign(pen, { strokeStyle: colour("bad"), fillStyle: colour("bad"), textAlign: "right" });
    pen.setLineDash([5, 4]);
    let taken = Infinity;
    for (const limit of this.figure.limits ?? []) {
      const y = this.y.pixel(limit.at);
      line(pen, MARGIN.left, y, width, y);
      pen.fillText(limit.label, width - MARGIN.right - 3, Math.abs(y - taken) < 14 ? y + 12 : y - 4);
      taken = y;
    }
    Object.assign(pen, { strokeStyle: colour("quiet"), fillStyle: colour("ink"), textAlign: "left" });
    pen.setLineDash([2, 3]);
    for (const mark of this.figure.marks ?? []) {
      const x = this.x.pixel(mark.at);
      const fits = x + pen.measureText(mark.label).width + 3 < width - MARGIN.right;
      line(pen, x, 0, x, height);
      pen.textAlign = fits ? "left" : "right";
      pen.fillText(mark.label, x + (fits ? 3 : -3), MARGIN.top + 10);
    }
  }

  draw(selection) {
    const { canvas, figure } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!width) return;
    if (!this.curves) {
      this.curves = figure.curves.map(readCurve);
      this.describe();
    }
    this.placeAxes(width, height);
    Object.assign(canvas.dataset, { range: this.range, span: this.span });
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    this.drawGrid(pen, width, height);

    pen.beginPath();
    pen.rect(MARGIN.left, MARGIN.top, width - MARGIN.left - MARGIN.right,
      height - MARGIN.top - MARGIN.bottom);
    pen.clip();
    pen.fillStyle = colour("window");
    for (const ends of [figure.window?.map(this.x.pixel), selection]) {
      if (ends) pen.fillRect(ends[0], 0, ends[1] - ends[0] || 2, height);
    }
    Object.assign(pen, { lineJoin: "round", lineCap: "round", lineWidth: 1.2,
      globalAlpha: this.curves.length > 1 ? 0.8 : 1 });
    for (let i = this.curves.length - 1; i >= 0; i--) {
      pen.strokeStyle = curveColour(i);
      this.drawCurve(pen, this.curves[i], width);
    }
    Object.assign(pen, { lineCap: "butt", lineWidth: 1, globalAlpha: 1 });
    this.drawLines(pen, width, height);
  }
}

function line(pen, x0, y0, x1, y1) {
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.lineTo(x1, y1);
  pen.stroke();
}

// Calls `fill` when a <details> is first open, since a page may have hundreds of plots.
function whenOpen(details, fill) {
  if (details.open) fill();
  else details.addEventListener("toggle", fill, { once: true });
}

function showFigures(holder) {
  const figures = JSON.parse(holder.firstElementChild.textContent);
  const views = new Map();
  const fill = (parent, list) => {
    const grid = add(parent, "div", "grid");
    for (const figure of list) {
      if (!views.has(figure.x_label)) views.set(figure.x_label, { range: null, plots: [] });
      new Plot(grid, figure, views.get(figure.x_label)).draw();
    }
  };
  const shaded = figures.some((figure) => figure.window) ? " A check's window is shaded, and sets the scale." : "";
  add(holder, "p", "quiet", HELP + shaded);
  fill(holder, figures.filter((figure) => !figure.minor));
  const minor = figures.filter((figure) => figure.minor);
  if (!minor.length) return;
  const details = add(holder, "details");
  details.open = minor.length === figures.length;
  add(details, "summary", "", `Recorded signals (${minor.length})`);
  whenOpen(details, () => fill(details, minor));
}

for (const holder of document.querySelectorAll(".figures")) {
  whenOpen(holder.closest("details"), () => showFigures(holder));
}
