#include "hil/player/layout.hpp"

#include <algorithm>
#include <tuple>

#include "constants/hilt_player_protocol.hpp"

namespace hilt {
namespace {

namespace protocol = player_protocol;

constexpr std::size_t ram_bits = 4096;
constexpr std::size_t least_depth = 256;
// Deeper buffers would need a multiplexer behind the RAMs, on the link clock.
constexpr std::size_t greatest_depth = 2048;
constexpr std::size_t wanted_records = 1024;

constexpr std::size_t divide_up(std::size_t total, std::size_t part) {
    return (total + part - 1) / part;
}

struct Candidate {
    BufferLayout shape;
    std::size_t least_divider;
    std::size_t block_rams;
    std::size_t records;
};

std::vector<Candidate> candidates(std::size_t bits, std::size_t flags, std::size_t latency, std::size_t block_rams) {
    const std::size_t bytes = divide_up(std::max<std::size_t>(bits, 1), 8);
    std::vector<Candidate> found;
    for (std::size_t word_bytes = 1; word_bytes <= bytes; ++word_bytes) {
        const std::size_t words = divide_up(bytes, word_bytes);
        // A narrower word would do the same in as many clocks.
        if (divide_up(bytes, words) != word_bytes) continue;
        for (std::size_t depth = least_depth; depth <= greatest_depth; depth *= 2) {
            const std::size_t rams = divide_up(8 * (word_bytes + protocol::count_bytes) + flags, ram_bits / depth);
            if (rams > block_rams || depth / words < protocol::least_records) continue;
            found.push_back({.shape = {word_bytes, depth},
                             .least_divider = std::max<std::size_t>(protocol::least_divider, words + latency),
                             .block_rams = rams,
                             .records = depth / words});
        }
    }
    return found;
}

}  // namespace

std::vector<std::pair<std::string, std::size_t>> PlayerLayout::parameters() const {
    return {{"VECTOR_WORD_BYTES", vectors.word_bytes},
            {"VECTOR_DEPTH", vectors.depth},
            {"RESPONSE_WORD_BYTES", responses.word_bytes},
            {"RESPONSE_DEPTH", responses.depth}};
}

std::optional<PlayerLayout> choose_layout(std::size_t input_bits, std::size_t output_bits, std::size_t divider,
                                          std::size_t block_rams, Mark mark) {
    // Lower is better: speed first, then the burst, then RAMs, then wide words, which need fewer logic cells.
    const auto cost = [divider](const PlayerLayout& layout) {
        return std::tuple(std::max(layout.least_divider, divider),
                          wanted_records - std::min(layout.burst_steps + 1, wanted_records), layout.block_rams,
                          layout.vectors.depth + layout.responses.depth, layout.least_divider);
    };
    const std::size_t marks = mark == Mark::none ? 0 : 1;
    const auto for_vectors =
        candidates(input_bits - marks, protocol::vector_flags + marks, protocol::vector_latency, block_rams);
    const auto for_responses =
        candidates(output_bits, protocol::response_flags, protocol::response_latency, block_rams);

    std::optional<PlayerLayout> best;
    for (const Candidate& vectors : for_vectors) {
        for (const Candidate& responses : for_responses) {
            // Each buffer keeps one record free for what is under way when it fills.
            const PlayerLayout layout{.vectors = vectors.shape,
                                      .responses = responses.shape,
                                      .least_divider = std::max(vectors.least_divider, responses.least_divider),
                                      .block_rams = vectors.block_rams + responses.block_rams,
                                      .burst_steps = std::min(vectors.records, responses.records) - 1};
            if (layout.block_rams <= block_rams && (!best || cost(layout) < cost(*best))) best = layout;
        }
    }
    if (best && mark == Mark::rewind) --best->burst_steps;
    return best;
}

}  // namespace hilt
