#include "io/models/gltf/uri.hpp"

#include <array>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "io/models/percent_escapes.hpp"

namespace pinhole {
namespace {

constexpr std::uint8_t kNoDigit = 0xFF;

/// Of both alphabets, the usual one and that for URLs.
constexpr std::array<std::uint8_t, 256> kBase64Digits = [] {
  constexpr std::string_view kAlphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> digits{};
  digits.fill(kNoDigit);
  for (std::uint8_t k = 0; k < 64; ++k) digits[static_cast<std::uint8_t>(kAlphabet[k])] = k;
  digits['-'] = 62;
  digits['_'] = 63;
  return digits;
}();

Bytes decode_base64(std::string_view text) {
  Bytes bytes(text.size() / 4 * 3 + 2);
  std::uint8_t* next = bytes.data();
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const char letter : text) {
    const std::uint8_t digit = kBase64Digits[static_cast<std::uint8_t>(letter)];
    if (digit == kNoDigit) {
      if (std::string_view("= \t\r\n").find(letter) != std::string_view::npos) continue;
      fail("a data URI holds {}, which is not base64", in_quotes(std::string(1, letter)));
    }
    bits = bits << 6 | digit;
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    *next++ = static_cast<std::uint8_t>(bits >> bit_count);
  }
  bytes.resize(next - bytes.data());
  return bytes;
}

}  // namespace

bool is_data_uri(std::string_view uri) {
  return lower_case(uri.substr(0, 5)) == "data:";
}

Bytes decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail("a data URI has no comma before its data");
  const std::string_view data = uri.substr(comma + 1);
  if (!lower_case(uri.substr(0, comma)).ends_with(";base64")) {
    const std::string plain = decode_percents(data);
    return {plain.begin(), plain.end()};
  }
  if (data.find('%') != std::string_view::npos) return decode_base64(decode_percents(data));
  return decode_base64(data);
}

std::string file_name_of_uri(std::string_view uri, References& references) {
  std::string name = decode_percents(uri);
  if (name != uri && !references.find(name) && references.find(uri)) name = uri;
  return name;
}

}  // namespace pinhole
