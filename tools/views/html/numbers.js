// Figures as the text report gives them: three digits, and nothing above zero
// rounded to it. The page must format numbers itself: it labels the axes of its
// charts, and shows shares and sums that it computes as the reader zooms and
// filters. So these functions repeat text/Numbers.cpp, and
// test/unit/numbers.json holds the two to the same examples.

/** @param {number} value */
function digits(value) {
  if (value > 0 && value < 0.001) return "<0.001";
  if (value >= 99.95 || Number.isInteger(value)) return value.toFixed(0);
  return value.toFixed(value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3);
}

/** @param {number} value */
function scaled(value) {
  if (value < 9999.5) return digits(value);
  const power = Math.min(6, Math.floor(Math.log10(value / 0.9995) / 3));
  return digits(value / 1000 ** power) + " kMGTPE"[power];
}

/**
 * In full, unless JavaScript's numbers have lost its last digits.
 * @param {number} value
 */
function grouped(value) {
  return Number.isSafeInteger(value) ? value.toLocaleString("en-US") : scaled(value);
}

/** @param {number} value */
function percentage(value) {
  return value > 0 && value < 0.05 ? "<0.1%" : `${value.toFixed(1)}%`;
}

/** @param {number} value */
function wholePercentage(value) {
  return `${value.toFixed(0)}%`;
}

/** @param {number} value */
function factor(value) {
  return `${value >= 0.1 && value < 10 ? value.toFixed(2) : digits(value)}×`;
}

/** @param {number} seconds */
function duration(seconds) {
  if (seconds === 0 || seconds >= 0.9995) return `${digits(seconds)} s`;
  return seconds < 0.0005 ? "<1 ms" : `${Math.round(seconds * 1000)} ms`;
}

/** @param {number} seconds */
function sampledTime(seconds) {
  return seconds ? duration(seconds) : "–";
}

/**
 * @param {number} count
 * @param {string} one
 */
function counted(count, one, many = `${one}s`) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/**
 * @param {Figure | undefined} value
 * @param {(value: number) => string} format
 */
function known(value, format) {
  return typeof value === "number" ? format(value) : "n/a";
}

/** @param {string} path */
function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {Place} place */
function placeText({ file, line }) {
  return file && line ? `${fileName(file)}:${line}` : "";
}

/**
 * Four digits of a figure of any size.
 * @param {number} value
 */
function figureText(value) {
  if (Number.isSafeInteger(value)) return String(value);
  const rounded = Number(value.toPrecision(4));
  const size = Math.abs(value);
  return size < 1e-3 || size >= 1e7 ? rounded.toExponential() : String(rounded);
}
