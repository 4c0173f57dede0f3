#pragma once

#include <string>

#include "golden/record.hpp"
#include "pinhole/check.hpp"
#include "pinhole/survey.hpp"

// The verdict on a picture and its record together, with what changed in words.
namespace pinhole {

Finding judge_picture(const std::string& name, ComparedImage golden, const Record& before,
                      const Image& actual, const Record& after, const Tolerances& tolerances);

/// It also names the panels that changed.
Finding judge_survey(const std::string& name, ComparedImage golden, const Record& before,
                     const SurveySheet& actual, const Record& after, const Tolerances& tolerances);

}  // namespace pinhole
