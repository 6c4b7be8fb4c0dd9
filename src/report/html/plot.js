// The plot of one field, with its markers and the values at one step.

import uPlot from "uplot";

import { briefNumberText, ticksIn } from "./axis.js";
import { Curves, GAP_BAND } from "./curves.js";
import { html } from "./element.js";

/**
 * @typedef {import("./axis.js").Span} Span
 * @typedef {{ kind: string, label: string, place: number }} Marker
 * @typedef {object} PlotContext What the plots of a case share. A place is a step's place in the trace.
 * @property {string[]} engines
 * @property {Record<number, string>} steps The value of `step` at each place that is kept.
 * @property {Marker[]} markers
 * @property {(shown: Span) => void} zoomTo
 * @property {() => void} showAll
 * @property {(place: number) => void} pointAt
 */

/** These sizes are in pixels. */
const PLOT_HEIGHT = 230;
const LABEL_HEIGHT = 16;
const DIGIT_WIDTH = 7.4;
const SPACE_BETWEEN_TICKS = 16;
const AXIS_FONT = "12px system-ui, sans-serif";
/** How many colours the styles have for engines. */
const ENGINE_COLOURS = 6;

/** @param {number} engine */
function colourClass(engine) {
  return `engine-${engine % ENGINE_COLOURS}`;
}

export class FieldPlot {
  /** @type {uPlot | null} It is made once the figure has a width. */
  #chart = null;
  /** @type {import("./curves.js").Tick[]} */
  #ticks = [];
  #area = html("div", "chart");
  #overlay = html("div", "overlay");
  #stepCell = html("dd", "");
  #gapCell = html("dd", "");
  #resizes = new ResizeObserver(() => this.#fit());
  #context;
  #curves;
  #runs;
  #firstRuns;
  #keys;
  #valueCells;
  #shown;

  /**
   * @param {import("./curves.js").Plot} plot
   * @param {PlotContext} context
   * @param {Span} shown
   */
  constructor(plot, context, shown) {
    this.#context = context;
    this.#shown = shown;
    this.#curves = new Curves(plot);
    this.#runs = this.#curves.nonFiniteRuns();
    this.#firstRuns = this.#runs.filter(({ engine }, at) => engine !== this.#runs[at - 1]?.engine);
    this.#keys = context.engines.map((name, engine) => html("dt", `key ${colourClass(engine)}`, name));
    this.#keys.push(html("dt", "key", context.engines.length > 2 ? "widest gap" : "gap"));
    this.#valueCells = context.engines.map(() => html("dd", ""));
    const values = [...this.#valueCells, this.#gapCell].flatMap((cell, at) => [this.#keys[at], cell]);
    const readout = html("dl", "readout", html("dt", "", "step"), this.#stepCell, ...values);
    this.#area.role = "img";
    this.#area.style.height = `${this.#height()}px`;
    this.view = html("figure", "", html("figcaption", "", plot.field), this.#area, readout, ...this.#runNotes());
    this.#resizes.observe(this.#area);
  }

  /** @param {Span} shown */
  show(shown) {
    this.#shown = shown;
    this.#chart?.setData(this.#scaledData());
  }

  /** @param {number} place */
  pointAt(place) {
    const at = this.#curves.nearest(place);
    const gap = this.#curves.gaps[at];
    this.#stepCell.textContent = this.#context.steps[this.#curves.places[at]];
    this.#gapCell.textContent = Number.isNaN(gap) ? "–" : briefNumberText(gap);
    for (const [engine, cell] of this.#valueCells.entries()) {
      cell.textContent = this.#curves.texts[engine][at] ?? "(no value)";
    }
    this.#overlay.style.setProperty("--pointed", String(this.#curves.places[at]));
  }

  destroy() {
    this.#resizes.disconnect();
    this.#chart?.destroy();
  }

  #labelRoom() {
    return LABEL_HEIGHT * this.#context.markers.length;
  }

  #height() {
    return PLOT_HEIGHT + this.#labelRoom();
  }

  #axisWidth() {
    return 12 + DIGIT_WIDTH * Math.max(0, ...this.#ticks.map(({ text }) => text.length));
  }

  #fit() {
    const width = this.#area.clientWidth;
    if (this.#chart) {
      this.#chart.setSize({ width, height: this.#height() });
      return;
    }
    this.#chart = new uPlot(this.#options(width), this.#scaledData(), this.#area);
    this.#overlay.append(...this.#overlayViews());
    this.#chart.over.append(this.#overlay);
    this.#chart.over.addEventListener("dblclick", this.#context.showAll);
  }

  /** @returns {uPlot.AlignedData} */
  #scaledData() {
    const { heights, ticks } = this.#curves.scaledTo(this.#shown);
    this.#ticks = ticks;
    this.#area.ariaLabel = `A plot with ticks at ${ticks.map(({ text }) => text).join(", ")}`;
    this.#overlay.style.setProperty("--least", String(this.#shown.least));
    this.#overlay.style.setProperty("--greatest", String(this.#shown.greatest));
    return [this.#curves.places, ...heights];
  }

  /**
   * @param {number} width
   * @returns {uPlot.Options}
   */
  #options(width) {
    const rule = { stroke: () => getComputedStyle(this.view).borderTopColor, width: 1 };
    const axis = { font: AXIS_FONT, stroke: () => getComputedStyle(this.#area).color, grid: rule, ticks: { size: 0 } };
    return {
      width,
      height: this.#height(),
      padding: [this.#labelRoom() + 4, 20, 0, 0],
      legend: { show: false },
      cursor: { x: false, y: false, points: { show: false }, drag: { setScale: false, dist: 4 } },
      scales: { x: { time: false, range: () => [this.#shown.least, this.#shown.greatest] }, y: { range: [0, 1] } },
      axes: [
        {
          ...axis,
          size: 24,
          splits: () => this.#stepTicks(),
          values: (_, places) => places.map((place) => this.#context.steps[place]),
        },
        {
          ...axis,
          size: () => this.#axisWidth(),
          splits: () => this.#ticks.map(({ height }) => height),
          values: () => this.#ticks.map(({ text }) => text),
        },
      ],
      series: [{}, ...this.#keys.map((key, at) => this.#series(key, at))],
      hooks: { setCursor: [(chart) => this.#followCursor(chart)], setSelect: [(chart) => this.#zoomToDrag(chart)] },
    };
  }

  /**
   * Earlier engines have wider lines, so that they show from under those that agree with them.
   * @param {HTMLElement} key
   * @param {number} at
   * @returns {uPlot.Series}
   */
  #series(key, at) {
    const stroke = () => getComputedStyle(key).color;
    const isUnderneath = at < this.#context.engines.length - 1;
    const width = isUnderneath ? Math.max(2, 4 - 1.5 * at) : 1.5;
    const loneValues = (/** @type {uPlot} */ chart) => {
      const heights = Array.from(chart.data[at + 1]);
      const isLone = (/** @type {number} */ one) => heights[one - 1] === null && heights[one + 1] === null;
      return [...heights.keys()].filter((one) => heights.length === 1 || isLone(one));
    };
    return { stroke, width, alpha: isUnderneath ? 0.6 : 1, points: { show: false, filter: loneValues, fill: stroke } };
  }

  /** The places that are kept and are nearest to round steps. */
  #stepTicks() {
    const { least, greatest } = this.#shown;
    const firstStep = Number.parseInt(this.#context.steps[0]) || 0;
    const longestStep = this.#context.steps[this.#curves.places.at(-1) ?? 0].length;
    const room = this.#area.clientWidth - this.#axisWidth();
    const most = Math.max(2, Math.floor(room / (DIGIT_WIDTH * Math.max(3, longestStep) + SPACE_BETWEEN_TICKS)));
    const round = ticksIn({ least: least + firstStep, greatest: greatest + firstStep }, most);
    const places = round.map((step) => this.#curves.places[this.#curves.nearest(step - firstStep)]);
    /** @type {number[]} */
    const ticks = [];
    for (const place of places.filter((one) => one >= least && one <= greatest)) {
      const hasRoom = place - (ticks.at(-1) ?? -Infinity) >= (greatest - least) / (most + 1);
      if (hasRoom) ticks.push(place);
    }
    return ticks;
  }

  /** @param {uPlot} chart */
  #followCursor(chart) {
    const { left = -1, event } = chart.cursor;
    if (event && left >= 0) this.#context.pointAt(chart.posToVal(left, "x"));
  }

  /** @param {uPlot} chart */
  #zoomToDrag(chart) {
    const { left, width } = chart.select;
    if (width === 0) return;
    chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    this.#context.zoomTo({ least: chart.posToVal(left, "x"), greatest: chart.posToVal(left + width, "x") });
  }

  /** The styles put each of these at its place, whatever part of the trace is shown. */
  #overlayViews() {
    const views = [html("div", "pointed"), html("div", "gap-band", "gap, log scale")];
    this.#overlay.style.setProperty("--label-room", `${this.#labelRoom() + 4}px`);
    this.#overlay.style.setProperty("--gap-top", String(GAP_BAND.top));
    for (const run of this.#runs) {
      const { engine, text, from, to } = run;
      const row = this.#firstRuns.indexOf(run);
      const view = html("div", `non-finite ${colourClass(engine)}`, row >= 0 && text);
      views.push(placed(view, { from, to, top: Math.max(0, row) * LABEL_HEIGHT }));
    }
    for (const [row, { kind, label, place }] of this.#context.markers.entries()) {
      const view = html("div", `marker ${kind}`, html("span", "", `${label}: ${this.#context.steps[place]}`));
      views.push(placed(view, { from: place, top: row * LABEL_HEIGHT }));
    }
    return views;
  }

  #runNotes() {
    const { engines, steps } = this.#context;
    return this.#firstRuns.map(({ engine, text, from }) =>
      html("p", `warning ${colourClass(engine)}`, `${engines[engine]} has ${text}, first at step ${steps[from]}`),
    );
  }
}

/**
 * @param {HTMLDivElement} view
 * @param {Record<string, number>} properties
 */
function placed(view, properties) {
  for (const [name, value] of Object.entries(properties)) view.style.setProperty(`--${name}`, String(value));
  return view;
}
