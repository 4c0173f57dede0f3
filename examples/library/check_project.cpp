#include <iostream>
#include <pinhole/pinhole.hpp>

int main() {
  using namespace pinhole;
  const auto [inputs, request, run] = configured_check(".");
  const Report report = check_files(inputs, request, run);
  write_reports(report, request.reports);
  std::cout << text_report(report);
  return report.failed() ? 1 : 0;
}
