#pragma once

#include "hil/core/files.hpp"
#include "hil/core/interface.hpp"

namespace hilt {

/// A compiled model.
struct ModelProgram {
    fs::path path;               ///< In the cache.
    bool fork_each_test = true;  ///< Whether it may keep state outside its object.
    bool has_rules = false;      ///< Whether it may be a list of rules.
};

/// Compiles the model in `file`, unless the cache has it. Throws as `load_model` does.
ModelProgram build_model(const fs::path& file, const Interface& interface);

}  // namespace hilt
