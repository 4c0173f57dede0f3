// The folders that the report under test is made from. Their PNGs are written here, from functions
// that the tests then hold the page's values against.
const fs = require("node:fs");
const zlib = require("node:zlib");

/** @typedef {{width: number, height: number, depth: number, at: function(number, number): number[]}} Picture */

/** @param {Buffer} bytes @returns {number} */
function crc32(bytes) {
  const packed = zlib.gzipSync(bytes, {level: 0});  // Its last words are the checksum and the length.
  return packed.readUInt32LE(packed.length - 8);
}

/** @param {string} type @param {Buffer} data @returns {Buffer} */
function chunk(type, data) {
  const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  framed.writeUInt32BE(data.length, 0);
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
  return framed;
}

/** @param {Picture} picture @returns {Buffer} */
function png({width, height, depth, at}) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, 6, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const rows = Buffer.alloc(height * (1 + width * depth / 2));
  for (let y = 0, next = 1; y < height; ++y, ++next) {
    for (let x = 0; x < width; ++x) {
      for (const sample of at(x, y)) {
        if (depth === 16) rows[next++] = sample >> 8;
        rows[next++] = sample;
      }
    }
  }
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), chunk("IHDR", header),
    chunk("IDAT", zlib.deflateSync(rows, {level: 1})), chunk("IEND", Buffer.alloc(0))]);
}

/** @returns {Picture} */
const picture = (width, height, at, depth = 8) => ({width, height, depth, at});
const plain = (width, height, color) => picture(width, height, () => color);
const tiles = (x, y) => [60 + (x >> 6) % 4 * 40, 90 + (y >> 6) % 4 * 30, 200, 255];
const spotted = spots => (x, y) =>
  spots.some(spot => spot[0] === x && spot[1] === y) ? [1, 2, 3, 255] : tiles(x, y);

const SPOTS = [[1800, 40], [130, 700], [1500, 1079]];
const ODD_NAME = 'f <img src=x onerror=alert(1)> & "é" #1%.png';

/** @type {Object<string, Array<?Picture>>} The golden and the actual picture, by name. */
const pairs = {
  "a-three-pixels.png": [picture(1920, 1080, tiles), picture(1920, 1080, spotted(SPOTS))],
  "b-alpha.png": [picture(16, 12, (x, y) => [200 - x, 100 + y, 50, x * y + 3]),
                  picture(16, 12, (x, y) => [201 - x, 100 + y, 49, x * y])],
  "c-16-bit.png": [picture(15, 9, (x, y) => [4001 * x, 7001 * y, 513, 65535 - 300 * x], 16),
                   picture(15, 9, (x, y) => [4001 * x + 1, 7001 * y, 513, 65535 - 300 * x], 16)],
  "d-resized.png": [plain(200, 120, [0, 255, 0, 255]), plain(100, 150, [0, 0, 255, 0])],
  "e-tall.png": [picture(60, 20000, tiles), picture(60, 20000, spotted([[30, 17000]]))],
  [ODD_NAME]: [plain(300, 200, [0, 255, 0, 255]), plain(300, 200, [0, 0, 255, 255])],
  "g-new.png": [null, picture(64, 64, tiles)],
  "h-same.png": [plain(4, 4, [9, 9, 9, 255]), plain(4, 4, [9, 9, 9, 255])],
};

/** @param {string} folder */
function writeFolders(folder) {
  ["golden", "actual"].forEach((side, index) => {
    fs.rmSync(`${folder}/${side}`, {recursive: true, force: true});
    fs.mkdirSync(`${folder}/${side}`);
    for (const [name, pair] of Object.entries(pairs)) {
      if (pair[index]) fs.writeFileSync(`${folder}/${side}/${name}`, png(pair[index]));
    }
    fs.writeFileSync(`${folder}/${side}/i-corrupt.png`, "\x89PNG", "latin1");
  });
}

module.exports = {ODD_NAME, SPOTS, pairs, writeFolders};
