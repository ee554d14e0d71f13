#include "host/model/design/large_reads.hpp"

#include <algorithm>

#include "host/engine/graph/words.hpp"
#include "host/model/design/large_memories.hpp"

namespace hilt {

void separate_large_reads(const Netlist& from, Copier& first, Copier& second, const std::vector<bool>& own_latches,
                          Aig& to) {
    const LargeMemories& large = large_memories_of(from);
    const auto is_own = [&](Lit latch) { return own_latches[from.aig.node(latch).index]; };
    for (const LargeMemories::Read& read : large.reads) {
        const Word index = first(read.index);
        const Lit same = std::ranges::any_of(large.memories[read.memory].latches, is_own)
                             ? never
                             : equal(to, index, second(read.index));
        for (const Lit bit : read.data) second.bind(bit, to.choose(same, first(bit), to.add_input()));
    }
}

void tie_large_reads(const Netlist& from, Copier& copy, Aig& to) {
    for (const LargeMemories::Read& read : large_memories_of(from).reads) {
        Lit word = to.add_input();
        for (const Lit bit : read.index) word = to.differ(word, copy(bit));
        for (const Lit bit : read.data) copy.bind(bit, to.differ(word, to.add_input()));
    }
}

}  // namespace hilt
