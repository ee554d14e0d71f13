#pragma once

// Most steps show nothing that earlier ones have not. This tells from a step's records at which points the netlist or
// the target did something new, so that only those are checked and credited. It may take the old for new, and never the
// new for old.

#include <cstdint>
#include <span>
#include <vector>

#include "host/run/prediction/predictor.hpp"

namespace hilt {

/// The records of one step.
struct StepRecords {
    const std::uint64_t* ones = nullptr;  ///< The netlist's, like `unknown`.
    const std::uint64_t* unknown = nullptr;
    const std::uint64_t* measured = nullptr;
    std::span<const Played::Loose> loose;
};

class NewEvaluations {
public:
    /// The predictor has probes, and must outlive it.
    explicit NewEvaluations(const Predictor& predictor);

    /// Makes everything new again.
    void forget() { ++era_; }
    /// Makes a point old for good.
    void ignore(PointId point);
    [[nodiscard]] bool ignores_all() const { return ignored_ == fields_of_.size(); }
    /// The fields of a point's probes.
    [[nodiscard]] std::span<const std::size_t> fields_of(PointId point) const { return fields_of_[point]; }

    /// The points with something new, in order.
    std::span<const PointId> in(const StepRecords& step) {
        found_.clear();
        for (std::size_t word = 0; word < wanted_.size(); ++word) {
            const std::uint64_t wanted = wanted_[word];
            const Seen seen{step.ones[word] & wanted, step.unknown[word] & wanted, step.measured[word] & wanted, word};
            if (!recent_words_.has_seen(seen, era_)) look_at_fields(seen);
        }
        if (has_shared_ || !step.loose.empty()) look_at_shared(step);
        if (found_.size() > 1) tidy();
        return found_;
    }

private:
    /// What the records have in a word or in a field.
    struct Seen {
        std::uint64_t ones = 0;
        std::uint64_t unknown = 0;
        std::uint64_t measured = 0;
        std::uint64_t place = 0;

        friend bool operator==(const Seen&, const Seen&) = default;
    };
    /// A hash table that keeps the latest value in each slot.
    template <typename Value>
    class Recent {
    public:
        explicit Recent(std::size_t slots)
            : slots_(std::bit_ceil(slots + 2)), shift_(std::countl_zero(slots_.size()) + 1) {}

        bool has_seen(const Value& value, std::uint64_t era) {
            auto& slot = slots_[hash_of(value) >> shift_];
            if (slot.second == era && slot.first == value) return true;
            slot = {value, era};
            return false;
        }

    private:
        std::vector<std::pair<Value, std::uint64_t>> slots_;
        int shift_;
    };

    static std::uint64_t hash_of(const Seen& seen) {
        return ((seen.ones ^ (seen.ones >> 29U)) + (seen.unknown * 5) + (seen.place << 20U)) * 0x9e37'79b9'7f4a'7c15;
    }
    static std::uint64_t hash_of(const std::vector<std::uint64_t>& words);
    void look_at_fields(const Seen& word);
    /// For the points that do not lie in one field of one word.
    void look_at_shared(const StepRecords& step);
    bool has_seen_all_shared(const StepRecords& step);
    /// Adds what the records have of a point to `signature_`.
    void sign_fields(PointId point, const StepRecords& step);
    void tidy();

    const Predictor& predictor_;
    std::vector<std::vector<std::size_t>> fields_of_;  ///< By point, like the next.
    std::vector<bool> is_ignored_;
    std::size_t ignored_ = 0;
    std::vector<std::uint64_t> wanted_;          ///< The fields of the points that have one, and are not ignored.
    std::vector<std::uint64_t> shared_enables_;  ///< The first bits of all other points' fields.
    std::vector<std::uint64_t> shared_bits_;     ///< All bits of those fields.
    bool has_shared_ = false;
    std::uint64_t era_ = 1;
    Recent<Seen> recent_words_;
    Recent<Seen> recent_fields_;
    Recent<std::vector<std::uint64_t>> recent_shared_;
    Recent<std::vector<std::uint64_t>> recent_steps_;  ///< Of all shared points together.
    std::vector<PointId> found_;
    std::vector<PointId> shared_;
    std::vector<std::uint64_t> signature_;
};

}  // namespace hilt
