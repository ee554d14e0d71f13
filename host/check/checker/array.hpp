#pragma once

#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/model/design/large_memories.hpp"

namespace hilt::check {

/// What is known of the words of a large memory. It keeps a list of the writes to addresses that are not known.
class Array {
public:
    /// The memory must outlive it. It starts at power-up.
    explicit Array(const LargeMemory& memory);

    void power_up();
    /// The bits on which all the words agree that the index may name.
    Masked read(const Masked& index);
    /// Returns false only if every read will give what it gave before.
    bool write(const Masked& index, const Masked& enable, const Masked& data);

private:
    struct Written {
        Masked word;
        std::uint64_t time = 0;  ///< The strays up to this one are in it.
    };
    /// A write that may have gone to any of several words.
    struct Stray {
        Masked index;
        Bits bits;
        Masked data;
        std::uint64_t time = 0;
    };

    [[nodiscard]] Masked initial(std::uint64_t index) const;
    [[nodiscard]] Masked at(std::uint64_t index) const;

    const LargeMemory& memory_;
    Masked bound_;   ///< What all words have in common at power-up.
    Masked common_;  ///< The same with all that was written since. No read knows less.
    std::unordered_map<std::uint64_t, Written> written_;
    std::vector<Stray> strays_;
    std::uint64_t time_ = 0;
    std::vector<std::pair<Masked, Masked>> answers_;  ///< For unknown indices, since the last change.
};

}  // namespace hilt::check
