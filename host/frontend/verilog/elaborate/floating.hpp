#pragma once

// Where an expression gives z.

#include <functional>
#include <optional>
#include <vector>

#include "host/frontend/verilog/elaborate/uses.hpp"
#include "host/frontend/verilog/rewrite/printer.hpp"

namespace hilt {

using SignalTest = std::function<bool(const ast::ValueSymbol&)>;

/// Whether a z in the value's text, or a signal that `floats`, can become a bit of its result. Operators give x.
bool may_float(const Elaboration& design, const ast::Expression& value, const SignalTest& floats);

/// Replaces each z of the value by 0, and returns an expression that is 1 where it stood. The tests of `?:` are printed
/// again in that, so a fault in one moves both. Nothing if a z comes another way than through `?:` and concatenation.
std::optional<std::vector<Piece>> split_value(const Elaboration& design, const ast::Expression& value,
                                              const SignalTest& floats, Edits& edits);

struct SignalBit {
    const ast::ValueSymbol* signal = nullptr;
    std::size_t index = 0;  ///< From the least significant.
};

/// The bits that an expression names, from the least significant. Empty unless it is made of fixed parts of vectors.
std::vector<SignalBit> bits_of(const Elaboration& design, const ast::Expression& expression);

}  // namespace hilt
