#pragma once

#include <span>
#include <utility>
#include <vector>

#include "hil/core/interface.hpp"

namespace hilt::relations {

/// What a variable stands for, in bits: a row for each step of a test, each symbol of a word, or each state of an
/// automaton. Fewer rows and fewer ones are simpler.
using Sample = std::vector<Bits>;

/// Its rows, and then its ones.
using Cost = std::pair<std::size_t, std::size_t>;
Cost cost_of(std::span<const Sample> samples);

/// Samples that cost less, the boldest first: with rows left out if `may_shorten`, and with `fields` partly cleared.
std::vector<Sample> simpler(const Sample& sample, std::span<const Port> fields, bool may_shorten);

/// The inputs that are not resets.
std::vector<Port> data_inputs(const Interface& interface);

}  // namespace hilt::relations
