#pragma once

#include <span>
#include <string>
#include <vector>

#include "scene/values/formula.hpp"

namespace pinhole {

/// Text in which `{expression}` and `{expression:format}` stand for numbers, and `{{` and `}}` for
/// braces. A format is `[+| ][0][width][.precision][f|e|g|d|%]`, as in Python.
class TextTemplate {
 public:
  TextTemplate(std::string_view text, Compiler& compiler, const KeyPath& place);

  /// All of the text but its numbers.
  std::string literals() const;
  /// About the most bytes that one result takes.
  std::size_t room() const;
  /// Overwrites one string for each copy.
  void evaluate(const CopyBatch& batch, std::span<std::string* const> out) const;

 private:
  struct Format {
    char plus = 0;  ///< What stands before a number that is not negative, if anything.
    bool pads_with_zeros = false;
    std::size_t width = 0;
    std::optional<int> precision = {};
    char type = 0;
  };
  struct Field {
    std::string before;
    Formula value;
    Format format;
  };

  static Format parse_format(std::string_view text, const KeyPath& place);
  static void append(double value, const Format& format, std::string& text);

  std::vector<Field> fields_;
  std::string end_;
};

}  // namespace pinhole
