#include "scene/values/operations.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <type_traits>

#include "base/portable_math.hpp"

namespace pinhole {
namespace {

template <auto kFunction>
constexpr Operation operation(std::string_view name) {
  using Function = decltype(kFunction);
  constexpr int kArity = std::is_invocable_v<Function, double>           ? 1
                         : std::is_invocable_v<Function, double, double> ? 2
                                                                         : 3;
  return {name, kArity, [](Column* columns, std::uint32_t size) {
            for (std::uint32_t k = 0; k < size; ++k) {
              if constexpr (kArity == 1) {
                columns[0][k] = kFunction(columns[0][k]);
              } else if constexpr (kArity == 2) {
                columns[0][k] = kFunction(columns[0][k], columns[1][k]);
              } else {
                columns[0][k] = kFunction(columns[0][k], columns[1][k], columns[2][k]);
              }
            }
          }};
}

// clang-format off
double negate(double x) { return -x; }
double choose(double test, double yes, double no) { return test != 0 ? yes : no; }
double power(double x, double y) { return y == 2 ? x * x : portable::pow(x, y); }
double sine_of_degrees(double x) { return portable::sincos_degrees(x).sin; }
double cosine_of_degrees(double x) { return portable::sincos_degrees(x).cos; }
double square_root(double x) { return std::sqrt(x); }
double absolute(double x) { return std::abs(x); }
double round_down(double x) { return std::floor(x); }
double round_up(double x) { return std::ceil(x); }
double round_nearest(double x) { return std::round(x); }
double floored_mod(double x, double y) { return x - y * std::floor(x / y); }
double smaller(double x, double y) { return std::isnan(y) ? y : std::min(x, y); }
double larger(double x, double y) { return std::isnan(y) ? y : std::max(x, y); }
double clamp(double x, double low, double high) { return smaller(larger(x, low), high); }
double mix(double x, double y, double share) { return x * (1 - share) + y * share; }
double fraction(double x) { return x - std::floor(x); }
double sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x + 0.0; }
double hypotenuse(double x, double y) { return std::sqrt(x * x + y * y); }
// clang-format on

double smoothstep(double low, double high, double x) {
  if (low == high && !std::isnan(x)) return x < low ? 0 : 1;
  const double share = clamp((x - low) / (high - low), 0, 1);
  return share * share * (3 - 2 * share);
}

/// SplitMix64 of the seed's bits. Adding zero makes −0 the same seed as 0.
double hash_to_unit(double seed) {
  if (std::isnan(seed)) return seed;
  std::uint64_t bits = std::bit_cast<std::uint64_t>(seed + 0.0) + 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

constexpr std::array kOperators{
    operation<negate>("-"),
    operation<std::plus<double>{}>("+"),
    operation<std::minus<double>{}>("-"),
    operation<std::multiplies<double>{}>("*"),
    operation<std::divides<double>{}>("/"),
    operation<power>("^"),
    operation<std::less<double>{}>("<"),
    operation<std::less_equal<double>{}>("<="),
    operation<std::greater<double>{}>(">"),
    operation<std::greater_equal<double>{}>(">="),
    operation<std::equal_to<double>{}>("=="),
    operation<std::not_equal_to<double>{}>("!="),
    operation<std::logical_and<double>{}>("&&"),
    operation<std::logical_or<double>{}>("||"),
    operation<choose>("?"),
};

constexpr std::array kFunctions{
    operation<portable::sin>("sin"),     operation<portable::cos>("cos"),
    operation<portable::tan>("tan"),     operation<portable::asin>("asin"),
    operation<portable::acos>("acos"),   operation<portable::atan2>("atan2"),
    operation<sine_of_degrees>("sind"),  operation<cosine_of_degrees>("cosd"),
    operation<portable::degrees>("deg"), operation<portable::radians>("rad"),
    operation<square_root>("sqrt"),      operation<absolute>("abs"),
    operation<round_down>("floor"),      operation<round_up>("ceil"),
    operation<round_nearest>("round"),   operation<floored_mod>("mod"),
    operation<smaller>("min"),           operation<larger>("max"),
    operation<clamp>("clamp"),           operation<mix>("mix"),
    operation<portable::exp>("exp"),     operation<portable::log>("log"),
    operation<hash_to_unit>("random"),   operation<fraction>("fract"),
    operation<smoothstep>("smoothstep"), operation<sign>("sign"),
    operation<hypotenuse>("hypot"),
};

}  // namespace

std::span<const Operation> operators() {
  return kOperators;
}

std::span<const Operation> functions() {
  return kFunctions;
}

}  // namespace pinhole
