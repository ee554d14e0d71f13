#pragma once

// What a proof may take for granted about the hardware's surroundings.

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace hilt {

struct Design;
struct Finding;

struct Premise {
    enum class Kind : std::uint8_t { assumption, zero, reset, promise };

    Kind kind = Kind::assumption;
    std::size_t index =
        0;             ///< Among the assumptions, the statements about power-up, or the resets; or see promises.hpp.
    std::string text;  ///< Its name in reports and certificates.
    bool is_granted = true;  ///< False for an inferred reset with which tests open, but which no proof may rest on.
};

/// The texts of some premises.
using Premises = std::set<std::string>;

inline constexpr std::string_view assumption_prefix = "assume ";
inline constexpr std::string_view reset_prefix = "reset ";

/// Those that proofs may rest on.
Premises granted_premises(const Design& design);
/// Those that generated tests keep to.
Premises all_premises(const Design& design);
/// What a proof rests on that lists only these assumptions, as the first reports did: all else that is granted too.
Premises implied_premises(const Design& design, const std::vector<std::string>& assumptions);
/// The indices of those of one kind.
std::set<std::size_t> chosen_premises(const Design& design, const Premises& premises, Premise::Kind kind);

/// Whether a reset is among those of a proof.
bool rests_on_reset(const Finding& proof);

/// Lists the premises in a proof's finding. Returns the words that its reason must end with for all but assumptions.
std::string list_premises(Finding& finding, const Design& design, const Premises& premises);

}  // namespace hilt
