#pragma once

#include <cstddef>

#include "hil/core/files.hpp"
#include "hil/core/interface.hpp"

namespace hilt {

/// A compiled model.
struct ModelProgram {
    fs::path path;               ///< In the cache.
    bool fork_each_test = true;  ///< Whether it may keep state outside its object.
    bool has_rules = false;      ///< Whether it may be a list of rules.
    bool is_clocked = false;     ///< Whether it sees what ticks. Otherwise it is a cycle model.
};

/// The words that a model's program takes for each step: the packed inputs, and where clocks can rest, StepClocks.
inline std::size_t model_input_words(const Interface& interface) {
    return words_for(interface.input_width()) + (interface.rests().empty() ? 0 : 2);
}

/// Compiles the model in `file`, unless the cache has it. Throws as `load_model` does.
ModelProgram build_model(const fs::path& file, const Interface& interface);

}  // namespace hilt
