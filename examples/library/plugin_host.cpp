#include "plugin.hpp"

int main() {
  return render_to_file("scenes/bracket.json", "bracket.png");
}
