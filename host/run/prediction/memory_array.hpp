#pragma once

// The words of a large memory in three values. Equal pages are shared, so that power-up, and a write to an unknown
// address, cost little for a memory that is mostly blank.

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "hil/core/bits.hpp"
#include "host/model/design/large_memories.hpp"

namespace hilt {

class MemoryArray {
public:
    /// It starts at power-up.
    explicit MemoryArray(const LargeMemory& memory);

    void power_up();
    /// A bit is known if it is the same in every word that the index can name.
    Masked read(const Masked& index);
    /// Where the index or the enable is unknown, a bit stays known if the write would not change it.
    void write(const Masked& index, const Masked& enable, const Masked& data);

private:
    /// For each word, the bits that may be 1 and then those that may be 0.
    using Page = std::vector<std::uint64_t>;
    using Pages = std::vector<std::shared_ptr<Page>>;
    struct VagueRead {
        Masked index;
        Masked word;
    };

    /// Calls `visit` with each value that the index can have in these of its bits, for as long as that returns true.
    template <typename Visit>
    static void for_each_value(const Masked& index, std::size_t low, std::size_t end, const Visit& visit);
    void write_vaguely(const Masked& index, const Page& values);
    /// A word of a page, for those bits of `word` that are in `bits`.
    static Page planes(const Masked& word, const Bits& bits);

    std::size_t width_;
    std::size_t stride_;     ///< The numbers of one word in a page.
    std::size_t page_bits_;  ///< The low bits of an index, which choose the word in a page.
    Pages initial_;
    Pages pages_;
    Page seen_;
    // A design may give the same unknown address for many steps. These hold until the contents change.
    std::vector<VagueRead> vague_reads_;
    std::vector<std::pair<Masked, Page>> vague_writes_;
};

}  // namespace hilt
