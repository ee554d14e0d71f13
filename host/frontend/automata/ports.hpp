#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "hil/core/interface.hpp"

namespace hilt::automata {

/// The port of that name, or null.
inline const Port* find_port(std::span<const Port> ports, std::string_view name) {
    const auto found = std::ranges::find(ports, name, &Port::name);
    return found == ports.end() ? nullptr : &*found;
}

}  // namespace hilt::automata
