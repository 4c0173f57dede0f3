#include "options/option.hpp"

#include <algorithm>
#include <iterator>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace pinhole {

bool Option::takes_path() const {
  if (is_positional()) return choices.empty();
  return value_name == "PATH" || value_name == "DIR" || value_name.starts_with("FILE");
}

std::string Option::key() const {
  if (is_positional()) return lower_case(names) + (repeats ? "s" : "");
  return names.substr(names.find_first_not_of('-', names.rfind(',') + 1));
}

Option flag(std::string names, std::string help, bool& is_set) {
  return {std::move(names), "", std::move(help), [&is_set](const std::string&) { is_set = true; }};
}

Option path_option(std::string names, std::string value_name, std::string help,
                   std::filesystem::path& path) {
  return {std::move(names), std::move(value_name), std::move(help),
          [&path](const std::string& value) {
            if (value.empty()) fail("the path is empty");
            path = value;
          }};
}

Option glob_option(std::string names, std::string help, std::vector<std::string>& globs) {
  return {std::move(names), "GLOB", std::move(help) + "; may repeat",
          [&globs](const std::string& glob) { globs.push_back(glob); }, true};
}

ImageRegion parse_region(std::string_view text, int most) {
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 4) fail("expected x,y,width,height, not '{}'", text);
  const auto number = [&](int index, int least) {
    return static_cast<int>(parse_integer(parts[index], least, most));
  };
  return {number(0, 0), number(1, 0), number(2, 1), number(3, 1)};
}

void add_options(Options& list, Options more) {
  std::ranges::move(more, std::back_inserter(list));
}

}  // namespace pinhole
