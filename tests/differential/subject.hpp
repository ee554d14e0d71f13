#pragma once

// One module to be compared. All such modules draw on the same inputs, and have one output, `y`.

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hil/core/bits.hpp"

namespace hilt::testing {

struct Input {
    std::string_view name;
    int width = 1;
    bool is_signed = false;
};

/// Besides `clk`. A name gives the sign and the width.
inline constexpr std::array<Input, 20> all_inputs{
    {{"rst", 1},  {"a", 1},          {"b", 1},    {"c", 1},          {"s1", 1, true}, {"u2", 2},        {"s2", 2, true},
     {"u3", 3},   {"s3", 3, true},   {"u4", 4},   {"s5", 5, true},   {"u8", 8},       {"s8", 8, true},  {"u13", 13},
     {"u32", 32}, {"s32", 32, true}, {"u33", 33}, {"s64", 64, true}, {"u70", 70},     {"s97", 97, true}}};

/// The texts are a module's items, without its header.
struct Subject {
    std::string title;
    int width = 1;       ///< Of `y`.
    std::string source;  ///< What hilt reads.
    /// What Icarus reads: the same, but for constructs that it lacks. Empty if it is to have no say.
    std::string reference;
    /// A copy that prints its evaluations through `bench.record`, or empty.
    std::string recorder;
    /// The recorder's number for the decision or arm at each line and column of the source.
    /// Of several that begin at one place, the outermost comes first.
    std::multimap<std::pair<std::size_t, std::size_t>, int> numbers;
};

/// Whether the text has this identifier.
bool mentions(std::string_view text, std::string_view name);

/// The whole module, whose header is one line. It has the inputs that the items mention.
std::string module_text(const std::string& name, const std::string& items, int width);
/// A declaration for each of `all_inputs`, without a direction.
std::string declaration(const Input& input);

/// Values for `all_inputs`, packed in order, with extreme and small numbers far more often than by chance.
std::vector<Bits> random_steps(std::uint64_t seed, std::size_t count);
/// As "u4=0011", for the inputs that the text mentions.
std::string describe_step(const Bits& step, std::string_view text);

}  // namespace hilt::testing
