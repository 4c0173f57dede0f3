#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "golden/record.hpp"

// Each chunk is ASCII words between spaces. That of a model has a line for each entry: its kind,
// its name and its values.
namespace pinhole {
namespace {

constexpr std::string_view kVersion = "pinhole:version";
constexpr std::string_view kBounds = "pinhole:bounds";
constexpr std::string_view kCounts = "pinhole:counts";
constexpr std::string_view kModel = "pinhole:model";
constexpr std::string_view kFrames = "pinhole:frames";

/// One word, with percent signs as in a URL and "+" for a space. An empty name is "%".
std::string as_word(std::string_view name) {
  std::string word = name.empty() ? "%" : "";
  for (const unsigned char letter : name) {
    if (letter < ' ' || letter > '~' || letter == '%' || letter == '+') {
      word += fmt::format("%{:02x}", letter);
    } else {
      word += letter == ' ' ? '+' : static_cast<char>(letter);
    }
  }
  return word;
}

template <class T, class... Base>
T number_in(std::string_view word, Base... base) {
  T number{};
  const char* const end = word.data() + word.size();
  const auto result = std::from_chars(word.data(), end, number, base...);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(number)) {
    fail("{} is no number", in_quotes(word));
  }
  return number;
}

class Words {
 public:
  explicit Words(std::string_view text, char separator = ' ')
      : rest_(text), separator_(separator) {}

  bool empty() const { return rest_.empty(); }

  std::string_view next() {
    if (empty()) fail("it ends early");
    const std::string_view word = rest_.substr(0, rest_.find(separator_));
    rest_.remove_prefix(std::min(rest_.size(), word.size() + 1));
    return word;
  }

  std::string name() {
    const std::string_view word = next();
    std::string name;
    for (std::size_t at = 0; at < word.size() && word != "%"; ++at) {
      if (word[at] == '%') {
        name += static_cast<char>(number_in<std::uint8_t>(word.substr(at + 1, 2), 16));
        at += 2;
      } else {
        name += word[at] == '+' ? ' ' : word[at];
      }
    }
    return name;
  }

  std::vector<double> numbers() {
    std::vector<double> numbers;
    while (!empty()) numbers.push_back(number_in<double>(next()));
    return numbers;
  }

 private:
  std::string_view rest_;
  char separator_;
};

std::string model_text(const ModelRecord& model) {
  std::string text = fmt::format("geometry {} {}", model.geometry, model.stored_order);
  const auto start = [&](std::string_view kind, std::string_view name) {
    text += fmt::format("\n{} {}", kind, as_word(name));
  };
  const auto add_measures = [&](std::string_view kind, const auto& measures) {
    for (const auto& [name, numbers] : measures) {
      start(kind, name);
      text += fmt::format(" {:.10g}", fmt::join(numbers, " "));
    }
  };
  add_measures("measure", model.measures);
  add_measures("trial", model.trials);
  for (const auto& [name, digest] : model.looks) {
    start("look", name);
    text += ' ' + digest;
  }
  for (const auto& [name, numbers] : model.fixtures) {
    start("fixture", name);
    text += fmt::format(" {}", fmt::join(numbers, " "));
  }
  for (const std::string& name : model.variants) start("variant", name);
  for (const auto& [name, marks] : model.clips) {
    start("clip", name);
    for (const PoseMark& mark : marks) {
      text += fmt::format(" {:08x},{},{}", mark.digest, mark.travel[0], mark.travel[1]);
    }
  }
  return text;
}

std::vector<PoseMark> parse_marks(Words& words) {
  std::vector<PoseMark> marks;
  while (!words.empty()) {
    Words parts(words.next(), ',');
    PoseMark& mark = marks.emplace_back(PoseMark{number_in<FrameDigest>(parts.next(), 16)});
    for (std::int32_t& steps : mark.travel) steps = number_in<std::int32_t>(parts.next());
  }
  return marks;
}

ModelRecord parse_model(std::string_view text) {
  ModelRecord model;
  for (Words lines(text, '\n'); !lines.empty();) {
    Words words(lines.next());
    const std::string_view kind = words.next();
    const std::string name = words.name();
    if (kind == "geometry") {
      model.geometry = name;
      model.stored_order = words.next();
    } else if (kind == "measure") {
      model.measures[name] = words.numbers();
    } else if (kind == "trial") {
      model.trials[name] = words.numbers();
    } else if (kind == "look") {
      model.looks[name] = words.next();
    } else if (kind == "fixture") {
      model.fixtures[name] = words.numbers();
    } else if (kind == "variant") {
      model.variants.push_back(name);
    } else if (kind == "clip") {
      model.clips[name] = parse_marks(words);
    } else {
      fail("{} is unknown to this version of pinhole", in_quotes(kind));
    }
  }
  return model;
}

void parse_chunk(const PngText& chunk, Record& record) {
  Words words(chunk.text);
  if (chunk.keyword == kVersion) {
    record.version = words.next();
  } else if (chunk.keyword == kBounds) {
    const std::vector<double> ends = words.numbers();
    if (ends.size() != 6) fail("expected 6 numbers");
    record.bounds = Box{{ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]}};
  } else if (chunk.keyword == kCounts) {
    ElementCounts& counts = record.counts.emplace();
    for (std::int64_t* count : {&counts.triangles, &counts.line_segments, &counts.points}) {
      *count = number_in<std::int64_t>(words.next());
      if (*count < 0) fail("a count is negative");
      words.next();
    }
  } else if (chunk.keyword == kModel) {
    record.model = parse_model(chunk.text);
  } else if (chunk.keyword == kFrames) {
    while (!words.empty()) record.frames.push_back(number_in<FrameDigest>(words.next(), 16));
  }
}

}  // namespace

std::vector<PngText> record_text(const Record& record) {
  std::vector<PngText> text;
  const auto add = [&](std::string_view keyword, std::string value) {
    text.push_back({std::string(keyword), std::move(value)});
  };
  add(kVersion, record.version);
  if (const auto& box = record.bounds) {
    add(kBounds, fmt::format("{} {} {} {} {} {}", box->min.x, box->min.y, box->min.z, box->max.x,
                             box->max.y, box->max.z));
  }
  if (const auto& counts = record.counts) {
    add(kCounts, fmt::format("{} triangles {} segments {} points", counts->triangles,
                             counts->line_segments, counts->points));
  }
  if (record.model) add(kModel, model_text(*record.model));
  if (!record.frames.empty()) add(kFrames, fmt::format("{:08x}", fmt::join(record.frames, " ")));
  return text;
}

Record parse_record(std::span<const PngText> text) {
  Record record;
  for (const PngText& chunk : text) naming(chunk.keyword, [&] { parse_chunk(chunk, record); });
  return record;
}

}  // namespace pinhole
