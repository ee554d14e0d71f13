// A covering array from linear algebra. Take a prime q no less than the number of classes, and give each step a vector
// of T numbers modulo q. A block has one sequence for each of the q^T vectors x, in which a step's class is its own
// vector times x. Any T steps whose vectors are independent then see every combination. The vectors (1, a, a^2...) are
// independent for up to q + 1 steps, so one block nearly always does. Longer sequences get further, random blocks.

#include "host/generate/classes/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "host/engine/graph/random.hpp"

namespace hilt {
namespace {

using Steps = std::vector<std::size_t>;

constexpr double most_step_sets = 200'000;
constexpr int tries_per_block = 8;

std::uint64_t prime_from(std::uint64_t least) {
    for (std::uint64_t candidate = std::max<std::uint64_t>(least, 2);; ++candidate) {
        std::uint64_t divisor = 2;
        while (divisor * divisor <= candidate && candidate % divisor != 0) ++divisor;
        if (divisor * divisor > candidate) return candidate;
    }
}

Schedule::Block powers(std::uint64_t prime, std::size_t length, std::size_t strength) {
    Schedule::Block block(length, std::vector<std::uint64_t>(strength));
    for (std::size_t step = 0; step < length; ++step) {
        const std::uint64_t point = step % (prime + 1);
        if (point == prime) {
            block[step].back() = 1;
            continue;
        }
        std::uint64_t power = 1;
        for (std::uint64_t& coefficient : block[step]) coefficient = std::exchange(power, power * point % prime);
    }
    return block;
}

bool are_independent(const Schedule::Block& block, const Steps& steps, std::uint64_t prime) {
    Schedule::Block rows;
    for (const std::size_t step : steps) rows.push_back(block[step]);
    for (std::size_t column = 0; column < rows.size(); ++column) {
        const auto rest = std::span(rows).subspan(column);
        const auto pivot = std::ranges::find_if(rest, [&](const auto& row) { return row[column] != 0; });
        if (pivot == rest.end()) return false;
        std::swap(*pivot, rest.front());
        for (std::vector<std::uint64_t>& row : rest.subspan(1)) {
            const std::uint64_t factor = prime - row[column];
            for (std::size_t i = column; i < row.size(); ++i)
                row[i] = ((row[i] * rest.front()[column]) + (rest.front()[i] * factor)) % prime;
        }
    }
    return true;
}

std::vector<Steps> all_step_sets(std::size_t length, std::size_t strength) {
    std::vector<Steps> sets{{}};
    for (std::size_t size = 0; size < strength; ++size) {
        for (const Steps& set : std::exchange(sets, {})) {
            for (std::size_t step = set.empty() ? 0 : set.back() + 1; step + strength - size <= length; ++step)
                sets.emplace_back(set).push_back(step);
        }
    }
    return sets;
}

std::vector<Schedule::Block> covering_blocks(std::uint64_t prime, std::size_t length, std::size_t strength) {
    std::vector<Schedule::Block> blocks{powers(prime, length, strength)};
    if (length <= prime + 1 || strength == 1) return blocks;
    double sets = 1;
    for (std::size_t i = 0; i < strength; ++i) sets *= static_cast<double>(length - i) / static_cast<double>(i + 1);
    if (sets > most_step_sets) {
        throw input_error("too-many"_name, {},
                          fmt::format("{} steps have {:.3g} sets of {}, too many to cover", length, sets, strength),
                          "lower --strength or --length");
    }
    Random random(0);
    for (std::vector<Steps> open = all_step_sets(length, strength);;) {
        std::erase_if(open, [&](const Steps& steps) { return are_independent(blocks.back(), steps, prime); });
        if (open.empty()) return blocks;
        Schedule::Block best;
        std::ptrdiff_t most = 0;
        for (int tries = 0; tries < tries_per_block || most == 0; ++tries) {
            Schedule::Block block = blocks.front();
            for (auto& vector : block) std::ranges::generate(vector, [&] { return random.below(prime); });
            const auto gain =
                std::ranges::count_if(open, [&](const Steps& steps) { return are_independent(block, steps, prime); });
            if (gain > most) std::tie(best, most) = std::pair(std::move(block), gain);
        }
        blocks.push_back(std::move(best));
    }
}

double power(std::uint64_t base, std::size_t exponent) {
    return std::pow(static_cast<double>(base), static_cast<double>(exponent));
}

}  // namespace

Schedule::Schedule(std::size_t classes, std::size_t length, std::size_t strength)
    : classes_(classes), length_(length), prime_(prime_from(classes)) {
    double count = power(classes, length);
    const double block_size = power(prime_, strength);
    if (strength > 0 && block_size < count) {
        if (block_size <= most_sequences) blocks_ = covering_blocks(prime_, length, strength);
        const double covering = block_size * static_cast<double>(std::max<std::size_t>(blocks_.size(), 1));
        if (covering >= count) blocks_.clear();
        count = std::min(count, covering);
    }
    if (count > most_sequences) {
        throw input_error(
            "too-many"_name, {},
            fmt::format("{} classes make {} sequences of {} steps, and hilt runs at most {}", classes,
                        std::isfinite(count) ? fmt::format("{:.3g}", count) : "over 1e+308", length, most_sequences),
            strength > 0 ? "lower --strength"
                         : "add --strength 2, which puts every two classes into every two steps, or lower --length");
    }
    count_ = static_cast<std::uint64_t>(std::llround(count));
    if (!blocks_.empty()) block_size_ = count_ / blocks_.size();
}

void Schedule::classes_of(std::uint64_t sequence, std::span<std::size_t> steps) const {
    if (blocks_.empty()) {
        for (std::size_t step = length_; step-- > 0; sequence /= classes_) steps[step] = sequence % classes_;
        return;
    }
    const Block& block = blocks_[sequence / block_size_];
    for (std::size_t step = 0; step < length_; ++step) {
        std::uint64_t digits = sequence;
        std::uint64_t sum = 0;
        for (const std::uint64_t coefficient : block[step])
            sum += coefficient * (std::exchange(digits, digits / prime_) % prime_);
        steps[step] = sum % prime_ % classes_;
    }
}

}  // namespace hilt
