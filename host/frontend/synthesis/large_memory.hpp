#pragma once

// The gates of a large memory, which host/model/design/large_memories.hpp describes. Each write port has a register
// that takes its address, data and enables at every edge. From there a write moves into a short queue, and one that
// leaves the queue marks its region of the memory as forgotten. A read looks at those registers, newest first, and then
// at the initial contents. An unknown enable thus spoils one entry, and not the writes that follow it.

#include <cstddef>
#include <string>
#include <vector>

#include "host/frontend/synthesis/operators.hpp"
#include "host/model/design/large_memories.hpp"

namespace hilt {

struct Storage;

/// Whether a `$mem_v2` has too many bits for a register each.
bool is_large_memory(const Cell& cell);

class LargeMemoryWiring {
public:
    struct Port {
        std::size_t trigger = 0;
        LargeMemory::Write write;
    };

    /// Adds its registers to `storage`.
    LargeMemoryWiring(CellBuilder& builder, const Cell& cell, std::string name, const std::vector<Port>& ports,
                      std::vector<Storage>& storage);

    /// The word at an index. `free` stands for it wherever it is not kept.
    Word read(CellBuilder& builder, const Word& index, const Word& free) const;
    /// False for a ROM whose gates hold all of it.
    [[nodiscard]] bool needs_array() const { return !domains_.empty() || !keeps_image_; }
    /// For a netlist whose first latches are the storage. It may add free inputs to that.
    LargeMemory in_netlist(Netlist& netlist) const;

private:
    /// The ports on one clock. Nothing tells whether their writes came before or after those on another.
    struct Domain {
        std::size_t trigger = 0;
        std::vector<std::size_t> lanes;           ///< For each bit of a word, which enable of an entry it has.
        std::vector<LargeMemory::Write> entries;  ///< Oldest first: the queue, and then those of the ports.
        Word forgotten;                           ///< By region.
    };
    /// Some words of the image: one word for all, or each of them. It has none if the gates do not hold them.
    using Block = std::vector<Masked>;

    void read_image(const Cell& cell);
    void add_domain(CellBuilder& builder, std::size_t trigger, const std::vector<Port>& ports,
                    std::vector<Storage>& storage);
    Word initial_word(Aig& aig, const Word& index, const Word& free) const;
    [[nodiscard]] Word region_of(const Word& index) const;

    LargeMemory memory_;
    std::vector<Block> blocks_;
    bool keeps_image_ = true;
    std::vector<Domain> domains_;
    std::size_t first_bit_;  ///< In the storage.
    Word bits_;              ///< What all its storage holds.
    Lit is_array_ = never;   ///< Only a simulator with an array sets it.
    Lit is_blank_ = always;  ///< The bits without an initial value are unknown. It has none itself.
};

}  // namespace hilt
