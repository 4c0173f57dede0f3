// Reads the report's own PNGs: 8 or 16 bits a sample, not interlaced. A canvas cannot give a file's
// values, since it multiplies colours by alpha and keeps only 8 bits.
/* exported pngSize, readPng */

/** @typedef {{width: number, height: number}} Size */

/** @param {string} base64 @returns {Uint8Array} */
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Known before the browser has loaded the image. @param {HTMLImageElement} image @returns {Size} */
function pngSize(image) {
  const address = image.getAttribute("src");
  const start = address.indexOf(",") + 1;
  const header = new DataView(bytesOf(address.slice(start, start + 32)).buffer);
  return {width: header.getUint32(16), height: header.getUint32(20)};
}

/** @param {Uint8Array} file @returns {Object<string, Uint8Array[]>} The chunks' data by type. */
function chunksOf(file) {
  const numbers = new DataView(file.buffer);
  const chunks = {};
  for (let at = 8; at < file.length;) {
    const end = at + 8 + numbers.getUint32(at);
    const type = String.fromCharCode(...file.subarray(at + 4, at + 8));
    chunks[type] = chunks[type] ?? [];
    chunks[type].push(file.subarray(at + 8, end));
    at = end + 4;
  }
  return chunks;
}

/** @param {number} left @param {number} up @param {number} corner @returns {number} */
function paeth(left, up, corner) {
  const [toLeft, toUp, toCorner] = [up - corner, left - corner, left + up - 2 * corner].map(Math.abs);
  if (toLeft <= toUp && toLeft <= toCorner) return left;
  return toUp <= toCorner ? up : corner;
}

/**
 * Undoes the row filters in place. Each row starts with its filter's number.
 * @param {Uint8Array} rows @param {number} stride @param {number} pixelBytes
 */
function unfilter(rows, stride, pixelBytes) {
  let above = new Uint8Array(stride - 1);
  for (let start = 0; start < rows.length; start += stride) {
    const filter = rows[start];
    const row = rows.subarray(start + 1, start + stride);
    for (let i = 0; filter > 0 && i < row.length; ++i) {
      const left = i < pixelBytes ? 0 : row[i - pixelBytes];
      if (filter === 1) row[i] += left;
      else if (filter === 2) row[i] += above[i];
      else if (filter === 3) row[i] += (left + above[i]) >> 1;
      else row[i] += paeth(left, above[i], i < pixelBytes ? 0 : above[i - pixelBytes]);
    }
    above = row;
  }
}

class Pixels {
  /** @param {Size} size @param {Object<string, Uint8Array[]>} chunks @param {Uint8Array} rows */
  constructor(size, chunks, rows) {
    const [depth, colorType] = chunks.IHDR[0].subarray(8);
    this.width = size.width;
    this.height = size.height;
    this.full = 2 ** depth - 1;
    this.sampleBytes = depth / 8;
    this.channels = [1, 0, 3, 1, 2, 0, 4][colorType];
    this.palette = colorType === 3 ? chunks.PLTE[0] : null;
    this.stride = rows.length / size.height;
    this.rows = rows;
    unfilter(rows, this.stride, this.channels * this.sampleBytes);
  }

  /** A row's stored bytes. @param {number} y @returns {Uint8Array} */
  row(y) {
    return this.rows.subarray(y * this.stride + 1, (y + 1) * this.stride);
  }

  /** @param {number} x @param {number} y @returns {?number[]} Red, green, blue and alpha. */
  at(x, y) {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return null;
    const row = this.row(y);
    if (this.palette) return [...this.palette.subarray(3 * row[x], 3 * row[x] + 3), 255];
    const samples = Array.from({length: this.channels}, (_, channel) => {
      const at = (x * this.channels + channel) * this.sampleBytes;
      return this.sampleBytes === 1 ? row[at] : row[at] << 8 | row[at + 1];
    });
    if (this.channels % 2 === 1) samples.push(this.full);
    return samples.length === 2 ? [samples[0], samples[0], ...samples] : samples;
  }
}

/** @param {HTMLImageElement} image @returns {Promise<Pixels>} */
async function readPng(image) {
  const chunks = chunksOf(bytesOf(image.getAttribute("src").split(",")[1]));
  const inflated = new Blob(chunks.IDAT).stream().pipeThrough(new window.DecompressionStream("deflate"));
  return new Pixels(pngSize(image), chunks, new Uint8Array(await new Response(inflated).arrayBuffer()));
}
