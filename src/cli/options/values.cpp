#include "cli/options/values.hpp"

#include "base/fail.hpp"

namespace pinhole::cli {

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

}  // namespace pinhole::cli
