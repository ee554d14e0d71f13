#pragma once

#include <cstdint>
#include <vector>

#include "hil/core/source_set.hpp"
#include "host/model/design/copies.hpp"

namespace hilt {

enum class Variant : std::uint8_t { plain, instrumented };

/// The files that Yosys reads. Every input of the design, its clock too, is in `hilt_in`, in the order of the ports.
SourceSet sources_for_synthesis(const Copies& copies, Variant variant);

/// The files that a simulator reads. The vectors are laid out as `interface` says.
SourceSet sources_for_simulation(const Copies& copies, Variant variant, const Interface& interface);

/// The ports of one direction, packed in order, without the one named `clock`.
std::vector<Port> pack_ports(const std::vector<TopPort>& ports, bool inputs, const std::string& clock = {});

}  // namespace hilt
