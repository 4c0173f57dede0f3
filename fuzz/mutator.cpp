// Changing bytes at random nearly always breaks a text's syntax, and the parser's first lines are
// then all that runs. These changes keep it whole, and take turns with libFuzzer's own.

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace {

constexpr std::array kAwkwardNumbers{
    "0",     "-0.0",  "1",     "-1",     "2",           "3",          "4",
    "0.5",   "16",    "90",    "180",    "255",         "256",        "16384",
    "65535", "1e-3",  "1e-7",  "1e-20",  "1e-40",       "5e-324",     "1e-300",
    "1e4",   "-1e6",  "1e9",   "-1e19",  "2147483647",  "4294967295", "3e38",
    "-3e38", "1e100", "1e308", "-1e308", "0.999999999", "179.999999", "9223372036854775807"};

struct Range {
  std::size_t begin = 0;
  std::size_t size = 0;
};

Range number_after(std::string_view text, std::size_t from) {
  constexpr std::string_view kLetters = "0123456789.e-";
  const std::size_t digit = text.find_first_of("0123456789", from);
  if (digit == std::string_view::npos) return {};
  const std::size_t begin = text.find_last_not_of(kLetters, digit) + 1;
  return {begin, std::min(text.find_first_not_of(kLetters, digit), text.size()) - begin};
}

/// A JSON object's `"key": value`.
Range member_after(std::string_view text, std::size_t from) {
  const std::size_t colon = text.find("\":", from);
  if (colon == std::string_view::npos || colon == 0) return {};
  const std::size_t begin = text.rfind('"', colon - 1);
  if (begin == std::string_view::npos) return {};
  int depth = 0;
  for (std::size_t end = colon; end < text.size(); ++end) {
    if (depth == 0 && (text[end] == ',' || text[end] == '}')) return {begin, end - begin};
    if (text[end] == '[' || text[end] == '{' || text[end] == '(') ++depth;
    if (text[end] == ']' || text[end] == '}' || text[end] == ')') --depth;
  }
  return {};
}

std::size_t store(std::string_view text, std::uint8_t* data, std::size_t most) {
  return std::ranges::copy(text.substr(0, most), data).out - data;
}

}  // namespace

/// Makes a number awkward, or drops a member.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  std::string text(data, data + size);
  const std::size_t from = random() % (size + 1);
  const auto choice = random() % 8;
  if (const Range number = number_after(text, from); choice < 4 && number.size > 0) {
    text.replace(number.begin, number.size, kAwkwardNumbers[random() % kAwkwardNumbers.size()]);
  } else if (const Range member = member_after(text, from); choice == 4 && member.size > 0) {
    text.erase(member.begin, member.size + (text[member.begin + member.size] == ',' ? 1 : 0));
  } else {
    return LLVMFuzzerMutate(data, size, most);
  }
  return store(text, data, most);
}

/// Gives one text a member of another: in place of one with that key, or else as a new one.
extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* other, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t most,
                                                 unsigned seed) {
  std::minstd_rand random(seed);
  std::string text(data, data + size);
  const std::string donor(other, other + other_size);
  const Range given = member_after(donor, random() % (other_size + 1));
  if (given.size == 0) return 0;
  const std::string member = donor.substr(given.begin, given.size);
  const std::size_t from = random() % (size + 1);
  const std::size_t twin = text.find(member.substr(0, member.find(':') + 1), from / 2);
  if (const Range old = member_after(text, twin); old.size > 0) {
    text.replace(old.begin, old.size, member);
  } else {
    text.insert(member_after(text, from).begin, member + ",");
  }
  return store(text, out, most);
}
