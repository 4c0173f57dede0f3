#include "model/material.hpp"

namespace pinhole {

const Material& plain_material() {
  static const Material plain;
  return plain;
}

}  // namespace pinhole
