// Finds the places that changed, from the difference image.
/* exported findChanges, meaningOf */

/**
 * @typedef {Object} Change A box about changed pixels that lie near one another.
 * @property {number} left @property {number} top @property {number} right @property {number} bottom
 * @property {number} count
 * @property {{x: number, y: number}} first
 */

/** What a colour of the difference image stands for. @param {ArrayLike<number>} color @returns {string} */
function meaningOf(color) {
  const meanings = {"255,0,0": "differs", "255,220,0": "forgiven", "170,110,230": "in one only"};
  return meanings[`${color[0]},${color[1]},${color[2]}`] ?? "";
}

/** @param {Change} change @param {Change} other */
function absorb(change, other) {
  change.left = Math.min(change.left, other.left);
  change.top = Math.min(change.top, other.top);
  change.right = Math.max(change.right, other.right);
  change.bottom = Math.max(change.bottom, other.bottom);
  change.count += other.count;
}

/**
 * @param {Pixels} difference @param {string} meaning
 * @param {number} cell The side of the squares. Changes in squares that touch are one.
 * @returns {Change[]} From the top down.
 */
function changesOfKind(difference, meaning, cell) {
  const {palette, width, height} = difference;
  const index = Array.from({length: palette.length / 3}, (_, i) => meaningOf(palette.subarray(3 * i)))
      .indexOf(meaning);
  const columns = Math.ceil(width / cell) + 1;  // The spare one keeps the two sides apart.
  const cells = new Map();
  for (let y = 0; y < height && index >= 0; ++y) {
    const row = difference.row(y);
    for (let x = row.indexOf(index); x >= 0;) {
      const column = Math.floor(x / cell);
      let end = x + 1;
      while (end < (column + 1) * cell && row[end] === index) ++end;
      const run = {left: x, top: y, right: end, bottom: y + 1, count: end - x, first: {x, y}};
      const key = Math.floor(y / cell) * columns + column;
      if (cells.has(key)) absorb(cells.get(key), run);
      else cells.set(key, run);
      x = row.indexOf(index, end);
    }
  }

  const steps = [-columns - 1, -columns, -columns + 1, -1, 1, columns - 1, columns, columns + 1];
  const changes = [];
  for (const [start, change] of cells) {
    cells.delete(start);
    for (const reached = [start]; reached.length > 0;) {
      const from = reached.pop();
      for (const key of steps.map(step => from + step).filter(near => cells.has(near))) {
        absorb(change, cells.get(key));
        cells.delete(key);
        reached.push(key);
      }
    }
    changes.push(change);
  }
  return changes;
}

/** @param {Pixels} difference @returns {Change[]} Few enough to step through. */
function findChanges(difference) {
  const most = 100;
  if (!difference.palette) return [];
  for (let cell = Math.ceil(Math.sqrt(difference.width * difference.height) / 48); ; cell *= 2) {
    const changes = ["differs", "in one only"].flatMap(kind => changesOfKind(difference, kind, cell));
    if (changes.length <= most) return changes;
  }
}
