#include "host/certificates/certify.hpp"

namespace hilt {

void certify(const Design&, const DesignOptions&, Report&, const Deadline&) {}

}  // namespace hilt
