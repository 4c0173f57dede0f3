#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pinhole/report.hpp"

// What the forms of a report share.
namespace pinhole {

std::string_view verdict_name(Verdict verdict);

/// The finding for a comparison that has been made, with its figures in words.
Finding finding_of(const std::string& name, Comparison comparison);

/// The former name and the changes, a phrase each.
std::vector<std::string> changes_in_words(const Finding& finding);

/// Such as "12 same, 1 different".
std::string summary_line(const Report& report);
/// The same with the failures first: "1 different, 12 same".
std::string headline(const Report& report);

/// The findings by verdict, with the failures first.
std::vector<const Finding*> in_review_order(const Report& report);

/// The command with more words. An empty one, which stands for none, stays empty.
ShellCommand with_words(ShellCommand command, std::initializer_list<std::string> words);

/// The command as a line for a shell; empty where a report shows none.
std::string accept_line(const Finding& finding);
std::string accept_all_line(const Report& report);

}  // namespace pinhole
