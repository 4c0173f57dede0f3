#include "io/images/png_chunks.hpp"

#include <libdeflate.h>

#include <algorithm>

#include "base/fail.hpp"

namespace pinhole {
namespace {

std::uint32_t checksum(const PngChunk& chunk) {
  const std::uint32_t of_type = libdeflate_crc32(0, chunk.type.data(), chunk.type.size());
  if (chunk.data.empty()) return of_type;
  return libdeflate_crc32(of_type, chunk.data.data(), chunk.data.size());
}

bool is_letter(char byte) {
  return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

}  // namespace

void check_png_signature(std::span<const std::uint8_t> bytes) {
  const std::string_view file = as_text(bytes);
  if (file.starts_with(kPngSignature)) return;
  if (file.empty()) fail("the file is empty");
  if (kPngSignature.starts_with(file)) fail("truncated PNG: it ends within its signature");
  if (file.starts_with(kPngSignature.substr(0, 4))) {
    fail("corrupt PNG: its line ends were converted as if it were text");
  }
  fail("not a PNG file");
}

std::vector<PngChunk> split_png(std::span<const std::uint8_t> file) {
  check_png_signature(file);
  std::vector<PngChunk> chunks;
  for (std::size_t at = kPngSignature.size(); chunks.empty() || chunks.back().type != "IEND";) {
    if (file.size() - at < kPngChunkFraming) fail("truncated PNG: it ends before its IEND chunk");
    const std::size_t length = read_big_endian(&file[at]);
    const std::string_view type = as_text(file.subspan(at + 4, 4));
    if (!std::ranges::all_of(type, is_letter)) fail("corrupt PNG: no chunk at byte {}", at);
    if (file.size() - at - kPngChunkFraming < length) {
      fail("truncated PNG: it ends within the {} chunk at byte {}", type, at);
    }
    chunks.push_back({type, file.subspan(at + 8, length)});
    if (checksum(chunks.back()) != read_big_endian(&file[at + 8 + length])) {
      fail("corrupt PNG: wrong checksum in the {} chunk at byte {}", type, at);
    }
    at += kPngChunkFraming + length;
  }
  if (chunks.front().type != "IHDR") fail("corrupt PNG: it does not begin with an IHDR chunk");
  return chunks;
}

void append_png_chunk(Bytes& file, const PngChunk& chunk) {
  append(file, big_endian(chunk.data.size()));
  append(file, as_bytes(chunk.type));
  append(file, chunk.data);
  append(file, big_endian(checksum(chunk)));
}

Bytes png_text_chunks(std::span<const PngText> text) {
  Bytes chunks;
  for (const PngText& entry : text) {
    const std::string data = entry.keyword + '\0' + entry.text;
    if (entry.keyword.empty() || entry.keyword.size() > 79 || std::ranges::count(data, '\0') > 1) {
      fail("PNG text needs a keyword of 1 to 79 characters, and no zero byte");
    }
    append_png_chunk(chunks, {"tEXt", as_bytes(data)});
  }
  return chunks;
}

std::vector<PngText> png_text(std::span<const PngChunk> chunks) {
  std::vector<PngText> found;
  for (const PngChunk& chunk : chunks) {
    if (chunk.type != "tEXt") continue;
    const std::string_view data = as_text(chunk.data);
    const std::size_t end = data.find('\0');
    if (end == std::string_view::npos) continue;
    found.push_back({std::string(data.substr(0, end)), std::string(data.substr(end + 1))});
  }
  return found;
}

}  // namespace pinhole
