#include "host/engine/graph/words.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace hilt {
namespace {

Word negated_if(Aig& aig, Lit negate, const Word& word) {
    return chosen(aig, negate, difference(aig, Word(word.size()), word), word);
}

}  // namespace

Word constant_word(std::uint64_t value, std::size_t width) {
    Word word(width);
    for (std::size_t i = 0; i < std::min<std::size_t>(width, 64); ++i) word[i] = Lit::constant((value >> i & 1U) != 0);
    return word;
}

Word resized(Word word, std::size_t width, bool is_signed) {
    const Lit fill = is_signed && !word.empty() ? word.back() : never;
    word.resize(width, fill);
    return word;
}

Word inverted(Word word) {
    for (Lit& bit : word) bit = !bit;
    return word;
}

Word chosen(Aig& aig, Lit select, const Word& if_true, const Word& if_false) {
    Word result(if_true.size());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = aig.choose(select, if_true[i], if_false[i]);
    return result;
}

Word sum(Aig& aig, const Word& left, const Word& right, Lit carry) {
    Word result(left.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
        const Lit half = aig.differ(left[i], right[i]);
        result[i] = aig.differ(half, carry);
        const Lit generated = aig.both(left[i], right[i]);
        carry = aig.either(generated, aig.both(half, carry));
    }
    return result;
}

Word difference(Aig& aig, const Word& left, const Word& right) {
    return sum(aig, left, inverted(right), always);
}

Word product(Aig& aig, const Word& left, const Word& right) {
    Word total(left.size());
    for (std::size_t i = 0; i < right.size(); ++i) {
        Word partial(left.size());
        for (std::size_t j = i; j < left.size(); ++j) partial[j] = aig.both(left[j - i], right[i]);
        total = sum(aig, total, partial);
    }
    return total;
}

Division divided(Aig& aig, const Word& dividend, const Word& divisor, bool is_signed) {
    if (is_signed) {
        const Word top = negated_if(aig, dividend.back(), dividend);
        const Division result = divided(aig, top, negated_if(aig, divisor.back(), divisor), false);
        return {negated_if(aig, aig.differ(dividend.back(), divisor.back()), result.quotient),
                negated_if(aig, dividend.back(), result.remainder)};
    }
    const std::size_t width = dividend.size();
    const Word wide_divisor = resized(divisor, width + 1, false);
    Division result{Word(width), Word(width)};
    for (std::size_t i = width; i-- > 0;) {
        Word& rest = result.remainder;
        rest.insert(rest.begin(), dividend[i]);
        result.quotient[i] = !less(aig, rest, wide_divisor, false);
        rest = chosen(aig, result.quotient[i], difference(aig, rest, wide_divisor), rest);
        rest.pop_back();
    }
    return result;
}

Word power(Aig& aig, Word base, const Word& exponent) {
    Word result = constant_word(1, base.size());
    for (auto bit = exponent.begin(); std::any_of(bit, exponent.end(), [](Lit lit) { return lit != never; }); ++bit) {
        if (bit != exponent.begin()) base = product(aig, base, base);
        if (*bit != never) result = chosen(aig, *bit, product(aig, result, base), result);
    }
    return result;
}

Lit equal(Aig& aig, const Word& left, const Word& right) {
    Word same(left.size());
    for (std::size_t i = 0; i < same.size(); ++i) same[i] = !aig.differ(left[i], right[i]);
    return aig.all(same);
}

Lit less(Aig& aig, Word left, Word right, bool is_signed) {
    if (is_signed && !left.empty()) std::swap(left.back(), right.back());
    Lit result = never;
    for (std::size_t i = 0; i < left.size(); ++i) {
        const Lit below = aig.both(!left[i], right[i]);
        result = aig.either(below, aig.both(aig.either(!left[i], right[i]), result));
    }
    return result;
}

Word shifted_down(Aig& aig, Word word, const Word& amount, Lit fill) {
    const std::size_t stages = std::min<std::size_t>(amount.size(), std::bit_width(word.size()));
    for (std::size_t stage = stages; stage-- > 0;) {
        const std::size_t distance = std::size_t{1} << stage;
        for (std::size_t i = 0; i < word.size(); ++i) {
            word[i] = aig.choose(amount[stage], i + distance < word.size() ? word[i + distance] : fill, word[i]);
        }
    }
    return chosen(aig, aig.any(std::span(amount).subspan(stages)), Word(word.size(), fill), word);
}

Word shifted_up(Aig& aig, const Word& word, const Word& amount, Lit fill) {
    Word result = shifted_down(aig, {word.rbegin(), word.rend()}, amount, fill);
    std::ranges::reverse(result);
    return result;
}

Word selected(Aig& aig, std::vector<Word> items, const Word& index) {
    for (std::size_t bit = 0; items.size() > 1 && bit < index.size(); ++bit) {
        for (std::size_t i = 0; i < items.size(); i += 2) {
            items[i / 2] = i + 1 < items.size() ? chosen(aig, index[bit], items[i + 1], items[i]) : items[i];
        }
        items.resize((items.size() + 1) / 2);
    }
    return items.front();
}

}  // namespace hilt
