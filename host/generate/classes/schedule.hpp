#pragma once

// Which class comes in each step of each sequence. Any sequence can be asked for by its number, and none is stored.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace hilt {

inline constexpr std::uint64_t most_sequences = 1'000'000'000;

class Schedule {
public:
    /// With a `strength` of 0, all sequences of `length` classes. Otherwise enough of them that any `strength` steps
    /// see every combination of classes. Throws an input error if that is more than `most_sequences`.
    Schedule(std::size_t classes, std::size_t length, std::size_t strength);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] std::size_t length() const { return length_; }
    [[nodiscard]] bool is_exhaustive() const { return blocks_.empty(); }
    /// Writes the classes of a sequence, one for each step.
    void classes_of(std::uint64_t sequence, std::span<std::size_t> steps) const;

    /// For each step, `strength` coefficients modulo the prime.
    using Block = std::vector<std::vector<std::uint64_t>>;

private:
    std::size_t classes_;
    std::size_t length_;
    std::uint64_t count_ = 0;
    std::uint64_t prime_ = 2;
    std::uint64_t block_size_ = 0;
    std::vector<Block> blocks_;
};

}  // namespace hilt
