#pragma once

// A netlist has no register for each bit of a large memory. It keeps the last few writes, and a read of anything else
// is a free input. That allows all that the memory can do, so proofs hold, and what a search surely reaches is reached.
//
// A simulator of tests is exact, though. It holds an array, which takes the writes of each step as that ends, and gives
// those free inputs their values. The netlist's own registers for the memory then only carry writes within a step.

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "host/engine/graph/words.hpp"
#include "host/model/design/netlist.hpp"

namespace hilt {

struct LargeMemory {
    struct Write {
        Word index;
        Word enable;  ///< For each bit of the word.
        Word data;
    };

    std::string name;
    std::size_t width = 0;        ///< Of a word.
    std::size_t index_width = 0;  ///< What lies past the last word is never read.
    /// The initial values of its first words, end to end. It cares about the bits that have one.
    std::shared_ptr<const Masked> image;
    bool others_are_zero = false;  ///< The user has stated that. Else the other bits start unknown.
    std::vector<Write> writes;     ///< Of one step, in order.
    Word latches;                  ///< Its own, each negated if it is 0 as a step beside an array begins.
};

struct LargeMemories {
    struct Read {
        std::size_t memory = 0;
        Word index;
        Word data;  ///< Free inputs, in the order of their nodes, which come after those of the index.
    };

    std::vector<LargeMemory> memories;
    std::vector<Read> reads;  ///< In the order of their data's nodes.

    /// What the arrays are told: the literals of every write, and the index of every read.
    [[nodiscard]] Word ports() const {
        Word lits;
        for (const Read& read : reads) lits.insert(lits.end(), read.index.begin(), read.index.end());
        for (const LargeMemory& memory : memories) {
            for (const LargeMemory::Write& write : memory.writes) {
                for (const Word* word : {&write.index, &write.enable, &write.data})
                    lits.insert(lits.end(), word->begin(), word->end());
            }
        }
        return lits;
    }
};

/// Those of a netlist. There may be none.
inline const LargeMemories& large_memories_of(const Netlist& netlist) {
    static const LargeMemories none;
    return netlist.large_memories ? *netlist.large_memories : none;
}

}  // namespace hilt
