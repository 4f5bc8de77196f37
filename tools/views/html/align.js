// Aligns two lists of lines by their longest common subsequence.

/** The table of lengths takes two bytes for each pair of lines. */
const MOST_LINE_PAIRS = 16e6;

/** @typedef {{left: number | null, right: number | null, same: boolean}} AlignedRow */

/**
 * The indices of the lines that both have, in order. None if the lists are too long.
 * @param {string[]} left
 * @param {string[]} right
 */
function commonLines(left, right) {
  /** @type {[number, number][]} */
  const pairs = [];
  if (left.length * right.length > MOST_LINE_PAIRS) return pairs;
  // lengths[i][j] is that of the subsequence common to left from i and right from j.
  const lengths = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; --i)
    for (let j = right.length - 1; j >= 0; --j)
      lengths[i][j] =
        left[i] === right[j]
          ? lengths[i + 1][j + 1] + 1
          : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
  for (let i = 0, j = 0; i < left.length && j < right.length; )
    if (left[i] === right[j]) pairs.push([i++, j++]);
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) ++i;
    else ++j;
  return pairs;
}

/**
 * Lines that differ share rows, as far as both sides have any.
 * @param {string[]} left
 * @param {string[]} right
 */
function alignLines(left, right) {
  /** @type {AlignedRow[]} */
  const rows = [];
  let [i, j] = [0, 0];
  for (const [nextLeft, nextRight] of [...commonLines(left, right), [left.length, right.length]]) {
    while (i < nextLeft || j < nextRight)
      rows.push({
        left: i < nextLeft ? i++ : null,
        right: j < nextRight ? j++ : null,
        same: false,
      });
    if (i < left.length) rows.push({ left: i++, right: j++, same: true });
  }
  return rows;
}
