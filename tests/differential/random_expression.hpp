#pragma once

#include <string>
#include <vector>

#include "host/engine/graph/random.hpp"
#include "tests/differential/tree.hpp"

namespace hilt::testing {

struct Range {
    int left = 0;
    int right = 0;

    [[nodiscard]] int low() const { return std::min(left, right); }
    [[nodiscard]] int high() const { return std::max(left, right); }
    [[nodiscard]] int size() const { return high() - low() + 1; }
};

struct Variable {
    std::string name;
    Range packed;
    int stride = 1;  ///< The bits in each element of `packed`.
    bool is_signed = false;
    bool is_scalar = false;  ///< It takes no select.
    std::vector<Range> unpacked;
    std::vector<Variable> members;

    [[nodiscard]] int width() const { return packed.size() * stride; }
};

struct Function {
    std::string name;
    int width = 1;
    std::size_t arguments = 1;
};

/// Where an expression stands.
struct Use {
    int depth = 0;  ///< How many levels of operators it may have.
    /// It may have unknown bits. These pass only operators for which the language gives x no more often than gates do.
    bool may_be_unknown = false;
};

class RandomExpressions {
public:
    RandomExpressions(Random& random, bool is_wild) : random_(random), is_wild_(is_wild) {}

    Node value(Use use);
    /// Mostly logic on single bits.
    Node test(Use use);
    /// The variable or a part of it. An index may be out of range where the use allows unknown bits.
    Node select(const Variable& variable, Use use);
    /// As an item of `case` or `inside`, for a value of this width. Each bit may be one of `wildcards`.
    std::string label(int width, std::string_view wildcards);
    std::string literal(int width);

    std::vector<Variable> readable;
    std::vector<Function> functions;

private:
    Node leaf(Use use);
    Node arithmetic(Use use);
    Node counting(const std::string& function, int width, Use use);
    Node conversion(Use use);
    Node comparison(Use use);
    Node membership(Use use);
    Node call(Use use);
    /// Adds `[index` to the node, for an index that is to lie in `range`.
    void add_index(Node& node, Range range, Use use);
    [[nodiscard]] Use below(Use use) const { return {use.depth - 1, use.may_be_unknown || is_wild_}; }
    [[nodiscard]] Use known(Use use) const { return {use.depth - 1, is_wild_}; }

    Random& random_;
    bool is_wild_;
};

/// From `low` to `high`, both included.
inline int between(Random& random, int low, int high) {
    return low + static_cast<int>(random.below(static_cast<std::uint64_t>(high - low) + 1));
}

inline std::string one_of(Random& random, const std::vector<std::string>& texts) {
    return random.pick(texts);
}

/// Mostly small, and else near a multiple of 32.
int random_width(Random& random);

}  // namespace hilt::testing
