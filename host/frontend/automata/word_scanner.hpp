#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hil/core/bits.hpp"
#include "hil/core/error.hpp"
#include "host/frontend/automata/load.hpp"

namespace hilt::automata {

/// Takes symbols from the front of a line. A word ends with the text, or at a `->` that is not in a symbol.
class WordScanner {
public:
    /// The text must outlive it. `place` is that of its first character.
    WordScanner(std::string_view text, Place place) : text_(text), place_(std::move(place)) {}

    /// Symbols up to the end of the word. With `are_outputs`, `-` is none, unless it is a symbol.
    std::vector<std::optional<std::size_t>> symbols(std::span<const std::string> alphabet, bool are_outputs);
    /// Bit strings of that width up to the end of the word. With `are_outputs`, a bit may be `-`.
    std::vector<Masked> cubes(std::size_t width, bool are_outputs);
    Word word(std::span<const std::string> alphabet);
    Word word(const Loaded& loaded);

    /// Passes a `->`, if one comes next.
    bool take_arrow();
    /// Throws an input error if anything is left.
    void require_end() const;
    [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
    [[nodiscard]] Place place() const;

private:
    void skip_separators();
    [[nodiscard]] bool ends_symbol(std::size_t length) const;
    [[nodiscard]] std::size_t empty_mark() const;
    std::string quoted();

    std::string_view text_;
    Place place_;
    std::size_t at_ = 0;
};

}  // namespace hilt::automata
