#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/frontend/verilog/elaborate/elaboration.hpp"
#include "host/model/design/decision_table.hpp"

namespace hilt {

/// A vector within a value, or an unpacked array of vectors.
struct Leaf {
    TopPort port;      ///< Its name is what follows the value's own, as `.mode`.
    std::string code;  ///< The same as Verilog.
};

/// One for each member of an unpacked structure, else just one. None unless the type is made of vectors.
std::vector<Leaf> leaves_of(const ast::Type& type);

/// Declares a variable of the type in any module. Nothing if the type has no name there.
std::optional<std::string> declaration_of(const ast::Type& type, const std::string& name);

}  // namespace hilt
