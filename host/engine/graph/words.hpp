#pragma once

// Arithmetic on vectors of literals. Operands of one operation have equal widths unless it says otherwise.

#include <cstdint>
#include <span>
#include <vector>

#include "host/engine/graph/aig.hpp"

namespace hilt {

/// Least significant bit first.
using Word = std::vector<Lit>;

struct Division {
    Word quotient;
    Word remainder;
};

Word constant_word(std::uint64_t value, std::size_t width);
/// Cut, or extended with zeros or with the sign.
Word resized(Word word, std::size_t width, bool is_signed);
Word inverted(Word word);
Word chosen(Aig& aig, Lit select, const Word& if_true, const Word& if_false);

Word sum(Aig& aig, const Word& left, const Word& right, Lit carry = never);
Word difference(Aig& aig, const Word& left, const Word& right);
Word product(Aig& aig, const Word& left, const Word& right);
/// Rounds towards zero. The result means nothing where the divisor is zero.
Division divided(Aig& aig, const Word& dividend, const Word& divisor, bool is_signed);
/// The exponent is unsigned, and of any width.
Word power(Aig& aig, Word base, const Word& exponent);

Lit equal(Aig& aig, const Word& left, const Word& right);
Lit less(Aig& aig, Word left, Word right, bool is_signed);

/// The amount is unsigned, and of any width.
Word shifted_down(Aig& aig, Word word, const Word& amount, Lit fill);
Word shifted_up(Aig& aig, const Word& word, const Word& amount, Lit fill);

/// The item at an unsigned index of any width. The result means nothing where the index is past the last item.
Word selected(Aig& aig, std::vector<Word> items, const Word& index);

}  // namespace hilt
