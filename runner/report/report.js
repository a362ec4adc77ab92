// Draws the figures that figure.h describes. Users' text reaches the page only as textContent.
"use strict";

const MARGIN = { left: 62, right: 10, top: 6, bottom: 34 };  // the least
const LINE = 13;  // the height of a label
const STRIP = 44;  // the height of the whole run, above a window that has a scale of its own
const MOST_LANES = 3;  // of the marks' labels, above a plot

// The colour of each kind of mark. Where there is no room for all labels, the first kinds get it.
const MARKS = { failure: "bad", fault: "unsure", event: "ink", mode: "curve-3" };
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

// All of a plot's text goes through this, so that none is printed over another or off the canvas.
class Labels {
  constructor(pen, width, height) {
    Object.assign(this, { pen, width, height, taken: [] });
  }

  widthOf(text) {
    return this.pen.measureText(text).width;
  }

  shorten(text, most) {
    let kept = [...text.slice(0, 200)];
    if (this.widthOf(text) <= most) return text;
    while (kept.length && this.widthOf(`${kept.join("")}…`) > most) kept = kept.slice(0, -1);
    return `${kept.join("")}…`;
  }

  // Takes the first of the places, [left, top], that is free, and returns it; or undefined.
  claim(text, places) {
    const width = this.widthOf(text);
    const place = places.find(([x, y]) => x >= 0 && x + width <= this.width && y >= 0
      && y + LINE <= this.height && !this.taken.some((other) => x < other.x + other.width + 6
        && other.x < x + width + 6 && Math.abs(y - other.y) < LINE));
    if (place) this.taken.push({ x: place[0], y: place[1], width });
    return place;
  }

  // A rim in the paper's colour keeps it legible over a curve.
  print(text, [x, y], ink) {
    const { pen } = this;
    pen.save();
    Object.assign(pen, { strokeStyle: colour("paper"), fillStyle: colour(ink), lineWidth: 3,
      lineJoin: "round" });
    pen.setLineDash([]);
    pen.strokeText(text, x, y + 10);
    pen.fillText(text, x, y + 10);
    pen.restore();
  }

  put(text, places, ink = "quiet") {
    const place = text && this.claim(text, places);
    if (place) this.print(text, place, ink);
  }
}

// With as many digits as tell it from its neighbours.
function tickText(tick) {
  const size = Math.abs(tick);
  return size && (size < 1e-4 || size >= 1e9) ? Number(short(tick, 12)).toExponential()
    : short(tick, 12);
}

class Plot {
  // `view` is shared by the plots that zoom together, and has the marks that they all show.
  constructor(parent, figure, view) {
    Object.assign(this, { figure, view });

    // Of the failures, a check's plot marks only its own.
    const own = (figure.marks ?? []).map((mark) =>
      ({ ...mark, kind: mark.label === "fails" ? "failure" : "event" }));
    const shared = view.marks.filter((mark) => mark.kind !== "failure" || mark.label || figure.minor);
    const rank = (mark) => Object.keys(MARKS).indexOf(mark.kind);

    // Of modes that come in quick succession, the last is the one that stays.
    this.marks = [...own, ...shared].sort((a, b) =>
      rank(a) - rank(b) || (a.kind === "mode" ? b.at - a.at : 0));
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
        const ends = [this.left, this.right];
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

  // The legend, with each curve's value at `x` if that is given, and the marks that are there.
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
        const ends = new Set([curve.low(best), curve.high(best)].map((end) =>
          this.figure.names?.find((name) => name.at === end)?.label ?? short(end, 5)));
        text += ` ${withUnit([...ends].join(" to "), this.figure.unit)}`;
      }
      if (text) add(this.legend, "span", "", `━ ${text}`).style.color = curveColour(index);
    });
    for (const mark of x === undefined ? [] : this.marks) {
      if (Math.abs(this.x.pixel(mark.at) - this.x.pixel(x)) > 4) continue;
      add(this.legend, "span", "", mark.text ?? mark.label).style.color = colour(MARKS[mark.kind]);
    }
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

  // Zoomed in, the values fill the height. Otherwise they do with the limits. If that would flatten
  // the window, the plot is split: the window gets its own scale, below a strip with the whole run.
  findRanges() {
    const { figure, view } = this;
    this.whole ??= extent(this.places(), figure.log_x);
    this.range = view.range ?? this.whole;
    this.span = extent(this.values(this.range), figure.log_y);
    const judged = figure.window ? extent(this.values(figure.window), figure.log_y) : [];
    const limits = [...figure.limits ?? [], ...figure.end_limits ?? []].map((limit) => limit.at);
    const [all, own] = [this.span, judged].map((ends) => extent([...ends, ...limits], figure.log_y));
    const size = ([low, high]) => (figure.log_y ? Math.log(high / low) : high - low);
    this.split = !view.range && !figure.names?.length && judged[0] <= judged[1] && size(own) > 0
      && size(all) > 6 * size(own);
    this.levels = view.range ? this.span : this.split ? own : all;
  }

  // The names of the values in view if they have any, and else round numbers.
  findTicks(labels) {
    const { figure } = this;
    const [low, high] = this.levels;
    const named = (figure.names ?? []).filter((name) => name.at >= low && name.at <= high);
    if (!named.length) {
      const ticks = axis(low, high, 0, 1, figure.log_y).ticks(5);
      return ticks.map((tick) => ({ at: tick, label: tickText(tick) }));
    }

    // The values that the signal takes get their labels first.
    const taken = new Set(this.values(this.range));
    const ends = [low, high].map((end) => ({ at: end, label: tickText(end) }));
    return [...named.filter((name) => taken.has(name.at)), ...named, ...ends].map((tick) =>
      ({ at: tick.at, label: labels.shorten(tick.label, labels.width / 3) }));
  }

  // The margins grow to hold the ticks' labels on the left, and the marks' in lanes at the top.
  layOut(labels) {
    const { figure } = this;
    this.ticks = this.findTicks(labels);
    this.stripTicks = (this.split ? this.span : []).map((end) =>
      ({ at: end, label: tickText(Number(short(end, 3))) }));
    this.left = Math.max(MARGIN.left,
      ...[...this.ticks, ...this.stripTicks].map((tick) => labels.widthOf(tick.label) + 22));
    [this.right, this.bottom] = [labels.width - MARGIN.right, labels.height - MARGIN.bottom];
    this.x = axis(...this.range, this.left, this.right, figure.log_x);
    this.top = MARGIN.top;
    this.shown = [];
    for (const mark of this.marks) {
      const x = Math.min(this.x.pixel(mark.at), mark.kind === "failure" && !this.view.range
        ? this.right : Infinity);
      if (!(x >= this.left && x <= this.right)) continue;
      const text = labels.shorten(mark.label ?? "", 200);
      const places = Array.from({ length: MOST_LANES }, (_, lane) =>
        [[x + 4, lane * LINE], [x - 4 - labels.widthOf(text), lane * LINE]]).flat();
      const place = text ? labels.claim(text, places.filter(([left]) => left >= this.left)) : null;
      if (place) this.top = Math.max(this.top, place[1] + LINE + 2);
      this.shown.push({ x, text, place, ink: MARKS[mark.kind] });
    }
    this.marksEnd = this.top;
    if (this.split) {
      this.stripY = axis(...this.span, this.top + STRIP - 7, this.top + 7, figure.log_y);
      this.top += STRIP + 8;
    }
    const inner = axis(...this.levels, this.bottom - 8, this.top + 14, figure.log_y);
    this.y = axis(inner.value(this.bottom), inner.value(this.top), this.bottom, this.top,
      figure.log_y);
  }

  drawGrid(pen, labels) {
    const { figure, left, right, top, bottom } = this;
    pen.strokeStyle = colour("line");
    for (const { at, label, scale } of [...this.ticks.map((tick) => ({ ...tick, scale: this.y })),
      ...this.stripTicks.map((tick) => ({ ...tick, scale: this.stripY }))]) {
      const y = Math.round(scale.pixel(at)) + 0.5;
      const place = labels.claim(label, [[left - 5 - labels.widthOf(label), y - 6]]);
      if (!place) continue;
      labels.print(label, place, "quiet");
      line(pen, left, y, right, y);
    }
    for (const tick of this.x.ticks((right - left) / 70)) {
      const x = Math.round(this.x.pixel(tick)) + 0.5;
      const half = labels.widthOf(tickText(tick)) / 2;
      line(pen, x, top, x, bottom);
      labels.put(tickText(tick), [[Math.min(x - half, labels.width - 2 * half - 1), bottom + 5]]);
    }
    const title = figure.x_unit ? `${figure.x_label} (${figure.x_unit})` : figure.x_label ?? "";
    labels.put(title, [[(left + right - labels.widthOf(title)) / 2, bottom + 19]]);
    const unit = labels.shorten(figure.unit ?? "", bottom - top);
    pen.save();
    pen.rotate(-Math.PI / 2);
    labels.print(unit, [-(top + bottom + labels.widthOf(unit)) / 2, 0], "quiet");
    pen.restore();
  }

  // Steps that share a pixel become one upright stroke.
  drawCurve(pen, curve, y, width) {
    let column = null;
    let down = false;
    const finish = () => {
      if (!column) return;
      pen[down ? "lineTo" : "moveTo"](column.x, y.pixel(column.low));
      pen.lineTo(column.x, y.pixel(column.high));
      [column, down] = [null, true];
    };
    pen.beginPath();
    for (let i = 0; i < curve.count; i++) {
      const [x, low, high] = [this.x.pixel(curve.x(i)), curve.low(i), curve.high(i)];
      if (curve.reach && (this.x.pixel(curve.x(i + 1)) < 0 || this.x.pixel(curve.x(i - 1)) > width)) {
        continue;
      }
      if (!Number.isFinite(x + y.pixel(low))) {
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

  // Shades the window and the selection from `top` to `bottom`, and draws the curves there.
  drawBand(pen, y, [top, bottom], [from, to], selection) {
    pen.save();
    pen.beginPath();
    pen.rect(this.left, top, this.right - this.left, bottom - top);
    pen.clip();
    pen.fillStyle = colour("window");
    for (const ends of [this.figure.window?.map(this.x.pixel), selection]) {
      if (ends) pen.fillRect(ends[0], top, ends[1] - ends[0] || 2, bottom - top);
    }
    pen.beginPath();
    pen.rect(from, top, Math.max(to - from, 2), bottom - top);
    pen.clip();
    Object.assign(pen, { lineJoin: "round", lineCap: "round", lineWidth: 1.2,
      globalAlpha: this.curves.length > 1 ? 0.8 : 1 });
    for (let i = this.curves.length - 1; i >= 0; i--) {
      pen.strokeStyle = curveColour(i);
      this.drawCurve(pen, this.curves[i], y, this.right + MARGIN.right);
    }
    pen.restore();
  }

  // A limit holds across the window, or at its end.
  drawLimits(pen, labels) {
    const { figure } = this;
    const [from, to] = figure.window?.map(this.x.pixel) ?? [this.left, this.right];
    const end = Math.min(to, this.right);
    pen.strokeStyle = colour("bad");
    pen.setLineDash([5, 4]);
    for (const [list, start] of [[figure.limits, Math.min(from, to - 14)], [figure.end_limits, to - 32]]) {
      for (const { at, label } of list ?? []) {
        const y = this.y.pixel(at);
        if (y < this.top || y > this.bottom || start > this.right || to < this.left) continue;
        line(pen, start, y, to, y);
        const width = labels.widthOf(label);
        const places = [end - 3 - width, end + 4, end - 13 - 2 * width]
          .flatMap((x) => [[x, y - LINE - 1], [x, y + 2]]);
        labels.put(label, places.filter(([x, top]) => x > this.left && x + width < this.right
          && top >= this.top && top + LINE <= this.bottom), "bad");
      }
    }
  }

  // A line reaches up to its label, and passes behind the others.
  drawMarks(pen, labels) {
    pen.setLineDash([2, 3]);
    for (const { x, place, ink } of [...this.shown].reverse()) {
      pen.strokeStyle = colour(ink);
      line(pen, x, place ? place[1] + 2 : this.marksEnd, x, this.bottom);
    }
    pen.fillStyle = colour("paper");
    for (const { text, place, ink } of this.shown.filter((mark) => mark.place)) {
      pen.fillRect(...place, labels.widthOf(text), LINE);
      labels.print(text, place, ink);
    }
    pen.setLineDash([]);
  }

  draw(selection) {
    const { canvas, figure } = this;
    const width = canvas.clientWidth;
    if (!width) return;
    if (!this.curves) {
      this.curves = figure.curves.map(readCurve);
      this.describe();
    }
    this.findRanges();

    // A split plot is taller, and stays so while it is zoomed.
    if (this.split) canvas.classList.add("split");
    const height = canvas.clientHeight;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    const labels = new Labels(pen, width, height);
    this.layOut(labels);
    Object.assign(canvas.dataset, { range: this.range, span: this.span });
    this.drawGrid(pen, labels);
    this.drawMarks(pen, labels);

    const across = [this.left, this.right];
    if (this.split) {
      this.drawBand(pen, this.stripY, [this.marksEnd, this.marksEnd + STRIP], across, selection);
    }
    this.drawBand(pen, this.y, [this.top, this.bottom],
      this.split ? figure.window.map(this.x.pixel) : across, selection);
    pen.beginPath();
    pen.rect(this.left, this.top, this.right - this.left, this.bottom - this.top);
    pen.clip();
    this.drawLimits(pen, labels);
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

function listMarks(parent, { title, timeline }) {
  const details = add(parent, "details");
  add(details, "summary", "", `${title} (${timeline.length})`);
  details.open = timeline.length <= 12;
  const table = add(add(details, "div", "scroll"), "table");
  for (const mark of timeline) {
    const row = add(table, "tr");
    add(row, "td", "", `${mark.at.toFixed(4)} s`);
    add(row, "td", "", mark.kind).style.color = `var(--${MARKS[mark.kind]})`;
    add(row, "td", "long", mark.text);
  }
}

function showFigures(holder) {
  const all = JSON.parse(holder.firstElementChild.textContent);
  const fails = (figure) => (figure.marks ?? []).some((mark) => mark.label === "fails");
  const figures = all.filter((figure) => !figure.timeline).sort((a, b) => fails(b) - fails(a));
  const story = all.find((figure) => figure.timeline?.length);
  if (story) listMarks(holder, story);
  if (!figures.length) return;
  const views = new Map([["time", { range: null, plots: [], marks: story?.timeline ?? [] }]]);
  const fill = (parent, list) => {
    const grid = add(parent, "div", "grid");
    for (const figure of list) {
      if (!views.has(figure.x_label)) {
        views.set(figure.x_label, { range: null, plots: [], marks: [] });
      }
      new Plot(grid, figure, views.get(figure.x_label)).draw();
    }
  };
  const shaded = figures.some((figure) => figure.window)
    ? " A check's window is shaded, and enlarged below the whole run if it would look flat." : "";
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

// A row of the overview opens the section that it leads to.
for (const link of document.querySelectorAll(".overview a")) {
  link.onclick = () => void (document.querySelector(link.hash).open = true);
}
