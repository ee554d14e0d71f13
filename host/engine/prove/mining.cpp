// PDR finds one clause at a time, and takes a frame for each step of an argument. Most invariants have one of a few
// forms, though. Those that the samples bear out are proposed all at once, and induction keeps what it can.

#include "host/engine/prove/mining.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <utility>

namespace hilt {
namespace {

constexpr std::size_t widest_listed = 5;
constexpr std::size_t widest_ordered = 7;
constexpr std::size_t widest_counter = 16;
constexpr std::size_t widest_one_hot = 32;
constexpr std::size_t most_guesses = 4'000;

class Miner {
public:
    Miner(const Aig& aig, const Merges& merges, const Samples& samples, Budget& budget)
        : samples_(samples), budget_(budget) {
        std::map<std::uint32_t, std::map<std::uint32_t, Lit>> by_id;
        for (const std::uint32_t i : samples.latches()) {
            const RegisterBit place = aig.latches()[i].part_of;
            if (place.id != 0) by_id[place.id][place.bit] = merges[i];
            if (place.id == 0 && !merges[i].is_constant()) registers.insert({merges[i]});
        }
        for (const auto& [id, bits] : by_id) {
            Word word;
            for (const auto& [bit, lit] : bits) word.push_back(lit);
            if (!std::ranges::all_of(word, &Lit::is_constant)) registers.insert(std::move(word));
        }
    }

    void list_values(const Word& word) {
        for (std::uint64_t value = 0; value >> word.size() == 0; ++value) {
            Cube cube = word;
            for (std::size_t i = 0; i < cube.size(); ++i) cube[i] = word[i].is(((value >> i) & 1U) != 0);
            exclude_if_unseen(std::move(cube));
        }
    }

    /// Pairs of values that are each common enough to have met by chance, and have not. The most surprising come first.
    void pair_bits(const Word& bits) {
        constexpr double fewest_expected = 4;
        std::vector<std::pair<double, Cube>> unseen;
        const auto count = static_cast<double>(lane_count * samples_.blocks());
        for (std::size_t i = 0; i < 2 * bits.size() && !budget_.has_ended(); ++i) {
            for (std::size_t j = 0; j < i - (i % 2); ++j) {
                const Lit one = bits[i / 2] ^ (i % 2 != 0);
                const Lit other = bits[j / 2] ^ (j % 2 != 0);
                const double expected = count * samples_.frequency(one) * samples_.frequency(other);
                if (expected < fewest_expected) continue;
                if (always_holds([&](std::size_t block) { return ~(lanes(block, one) & lanes(block, other)); }))
                    unseen.emplace_back(-expected, Cube{one, other});
            }
        }
        std::ranges::sort(unseen);
        for (const auto& [surprise, cube] : unseen) exclude(cube);
    }

    /// That it is never above its highest value so far.
    void bound(const Word& word) {
        Cube prefix;
        std::vector<Cube> above;
        for (std::size_t i = word.size(); i-- > 0;) {
            if (word[i].is_constant()) continue;
            prefix.push_back(word[i]);
            if (samples_.find(prefix)) continue;
            above.push_back(prefix);
            prefix.pop_back();
        }
        for (Cube& cube : above) exclude(std::move(cube));
    }

    /// That no two of its bits are ever set.
    void one_hot(const Word& word) {
        const auto has_one_at_most = [&](std::size_t block) {
            Lanes one = 0;
            Lanes two = 0;
            for (const Lit bit : word) {
                two |= one & lanes(block, bit);
                one |= lanes(block, bit);
            }
            return ~two;
        };
        if (!is_lively(word) || !always_holds(has_one_at_most)) return;
        for (std::size_t i = 0; i < word.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) exclude({word[i], word[j]});
        }
    }

    /// That `low` is never above `high`, where `when` is true.
    void order(const Word& low, const Word& high, const Cube& when) {
        const auto is_in_order = [&](std::size_t block) {
            Lanes above = 0;
            for (std::size_t i = 0; i < low.size(); ++i)
                above = majority(lanes(block, low[i]), ~lanes(block, high[i]), above);
            for (const Lit lit : when) above &= lanes(block, lit);
            return ~above;
        };
        if (!always_holds(is_in_order)) return;
        std::vector<Cube> ties{when};
        for (std::size_t i = low.size(); i-- > 0;) {
            for (const Cube& tie : std::exchange(ties, {})) {
                exclude(joined(tie, {low[i], !high[i]}));
                ties.push_back(joined(tie, {low[i]}));
                ties.push_back(joined(tie, {!high[i]}));
            }
        }
    }

    /// That `sum` is the sum of the others, in as many bits as all have. The carry into a bit follows from the bit
    /// below.
    void add_up(const Word& left, const Word& right, const Word& sum) {
        const std::size_t width = std::min({left.size(), right.size(), sum.size()});
        const auto fits = [&](std::size_t block) {
            Lanes wrong = 0;
            Lanes carry = 0;
            for (std::size_t i = 0; i < width && wrong == 0; ++i) {
                wrong |= lanes(block, left[i]) ^ lanes(block, right[i]) ^ lanes(block, sum[i]) ^ carry;
                carry = majority(lanes(block, left[i]), lanes(block, right[i]), carry);
            }
            return ~wrong;
        };
        if (!always_holds(fits)) return;
        Word below{never, never, never};
        for (std::size_t i = 0; i < width; ++i) {
            const Word bits{left[i], right[i], !sum[i]};
            for (unsigned values = 0; values < 8; ++values) {
                const Cube cube{bits[0].is((values & 1U) != 0), bits[1].is((values & 2U) != 0),
                                bits[2].is((values & 4U) != 0)};
                const bool needs_carry = std::popcount(values) % 2 == 0;
                for (std::size_t j = 0; j < 3; ++j)
                    exclude(joined(cube, {below[j] ^ needs_carry, below[(j + 1) % 3] ^ needs_carry}));
            }
            below = bits;
        }
    }

    /// Whether the samples say enough of it: its lowest bits that can change have all done so.
    [[nodiscard]] bool is_lively(Word word) const {
        std::erase_if(word, [](Lit lit) { return lit.is_constant(); });
        return word.size() >= 2 && std::ranges::all_of(std::span(word).first(2), [&](Lit lit) {
                   return samples_.frequency(lit) > 0 && samples_.frequency(!lit) > 0;
               });
    }

    [[nodiscard]] std::vector<Clause> guesses() const { return {guesses_.begin(), guesses_.end()}; }

    std::set<Word> registers;

private:
    static Lanes majority(Lanes a, Lanes b, Lanes c) { return (a & b) | ((a | b) & c); }
    static Cube joined(Cube cube, const Cube& more) {
        cube.insert(cube.end(), more.begin(), more.end());
        return cube;
    }

    [[nodiscard]] Lanes lanes(std::size_t block, Lit lit) const {
        if (lit.is_constant()) return lit == always ? ~Lanes{0} : 0;
        return samples_.lanes(block, lit);
    }

    bool always_holds(const auto& in_block) {
        std::size_t left = samples_.blocks();
        while (left > 0 && ~in_block(left - 1) == 0) --left;
        budget_.spend(20 + (5 * (samples_.blocks() - left)));
        return left == 0;
    }

    /// Returns false if the cube is empty.
    static bool tidy(Cube& cube) {
        std::erase(cube, always);
        std::ranges::sort(cube);
        cube.erase(std::ranges::unique(cube).begin(), cube.end());
        return std::ranges::count(cube, never) == 0 && std::ranges::adjacent_find(cube, {}, &Lit::node) == cube.end();
    }

    void exclude(Cube cube) {
        if (guesses_.size() < most_guesses && tidy(cube)) guesses_.insert(inverted(std::move(cube)));
    }

    void exclude_if_unseen(Cube cube) {
        budget_.spend(300 + samples_.blocks());
        if (tidy(cube) && !samples_.find(cube)) exclude(std::move(cube));
    }

    const Samples& samples_;
    Budget& budget_;
    std::set<Clause> guesses_;
};

/// Pointers that go round have one more bit, which tells a full queue from an empty one.
void order_pointers(Miner& miner, Word low, Word high) {
    const Lit low_lap = low.back();
    const Lit high_lap = high.back();
    low.pop_back();
    high.pop_back();
    for (const bool lap : {false, true}) {
        miner.order(low, high, {low_lap.is(lap), high_lap.is(lap)});
        miner.order(high, low, {low_lap.is(lap), high_lap.is(!lap)});
    }
}

}  // namespace

std::vector<Clause> mine_control(const Aig& aig, const Merges& merges, const Samples& samples, Budget& budget) {
    Miner miner(aig, merges, samples, budget);
    std::set<Lit> bits;
    for (const Word& word : miner.registers) {
        if (word.size() > widest_listed) continue;
        miner.list_values(word);
        for (const Lit bit : word) bits.insert(Lit::of(bit.node()));
    }
    bits.erase(never);
    miner.pair_bits({bits.begin(), bits.end()});
    return miner.guesses();
}

std::vector<Clause> mine_words(const Aig& aig, const Merges& merges, const Samples& samples, Budget& budget) {
    Miner miner(aig, merges, samples, budget);
    std::vector<Word> words;
    for (const Word& word : miner.registers) {
        if (word.size() > widest_listed && word.size() <= widest_one_hot) miner.one_hot(word);
        if (word.size() > widest_counter) continue;
        if (word.size() > widest_listed) miner.bound(word);
        if (word.size() > 2 && miner.is_lively(word)) words.push_back(word);
    }
    const auto is_alike = [](const Word& one, const Word& other) {
        return &one != &other && one.size() <= other.size() + 1 && other.size() <= one.size() + 1;
    };
    for (const Word& left : words) {
        for (const Word& right : words) {
            if (!is_alike(left, right) || &right < &left || budget.has_ended()) continue;
            for (const Word& sum : words) {
                if (is_alike(sum, left) && is_alike(sum, right)) miner.add_up(left, right, sum);
            }
        }
    }
    for (const Word& low : words) {
        for (const Word& high : words) {
            if (&low == &high || low.size() != high.size() || low.size() > widest_ordered) continue;
            order_pointers(miner, low, high);
        }
    }
    return miner.guesses();
}

}  // namespace hilt
