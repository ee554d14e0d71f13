#include "sim/verilator/loaded_target.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "sim/verilator/abi.hpp"
#include "sim/verilator/libraries.hpp"

namespace hilt {
namespace {

/// Turns what the probes report outside the records into loose evaluations.
class LooseListener {
public:
    /// Each gets the value that `step` has by then.
    LooseListener(const ProbeKeys& keys, std::vector<Played::Loose>& loose, const std::uint64_t& step)
        : keys_(keys), loose_(loose), step_(step) {}

    [[nodiscard]] abi::Listener listener() {
        return {this, [](void* self, std::uint64_t word) { static_cast<LooseListener*>(self)->words_.push_back(word); },
                [](void* self, std::uint64_t key, std::uint64_t word) {
                    static_cast<LooseListener*>(self)->record(key, word);
                }};
    }

private:
    void record(std::uint64_t key, std::uint64_t last_word) {
        words_.push_back(last_word);
        const auto found = keys_.find(key);
        if (found == keys_.end()) throw std::logic_error("Verilator ran a probe that the source does not have");
        if (const std::optional<ProbedPoint>& point = found->second) {
            const Bits bits = Bits::from_words(point->conditions + 1, words_);
            keep({step_, {point->id, bits.slice(1, point->conditions), bits[0]}});
        }
        words_.clear();
    }

    /// Verilator may run settled logic more than once, and a loop may repeat itself.
    void keep(Played::Loose entry) {
        const auto place = std::ranges::lower_bound(loose_, entry);
        if (place == loose_.end() || entry != *place) loose_.insert(place, std::move(entry));
    }

    const ProbeKeys& keys_;
    std::vector<Played::Loose>& loose_;
    const std::uint64_t& step_;
    std::vector<std::uint64_t> words_;
};

std::vector<abi::Field> field_table(const ProbeKeys& keys, const RecordLayout& layout) {
    std::vector<abi::Field> table(std::bit_ceil((keys.size() * 4) + 1));
    for (const auto& [key, point] : keys) {
        const std::optional<std::size_t> offset = point ? layout.offset_of(point->id) : std::nullopt;
        if (!point || !offset) continue;
        std::size_t place = key % table.size();
        while (table[place].is_used) place = (place + 1) % table.size();
        table[place] = {key, ~std::uint64_t{0} >> (62 - point->conditions), static_cast<std::uint32_t>(*offset / 64),
                        static_cast<std::uint8_t>(*offset % 64), true};
    }
    return table;
}

class LoadedTarget : public Target {
public:
    LoadedTarget(std::shared_ptr<Libraries> libraries, Kernel kernel, std::size_t output_width,
                 std::optional<ProbeKeys> keys)
        : libraries_(std::move(libraries)),
          kernel_(std::move(kernel)),
          output_width_(output_width),
          can_measure_(keys.has_value()),
          keys_(std::move(keys).value_or(ProbeKeys())) {}

    ~LoadedTarget() override {
        const auto turn = take_turn();
        discard_design();
    }

    [[nodiscard]] TargetInfo info() const override { return {.kind = kernel_.kind, .can_measure = can_measure_}; }

    void play(const Block& block, const RecordLayout* layout, Played& played) override {
        if (layout != nullptr && !can_measure_) throw std::logic_error("this target has no probes");
        const std::size_t input_words = block.inputs.size() / std::max<std::size_t>(block.steps, 1);
        stretches_.resize(block.pieces.size());
        std::ranges::transform(block.pieces, stretches_.begin(), [&](const Block::Piece& piece) {
            return abi::Stretch{block.inputs.data() + (piece.begin * input_words), piece.steps, false,
                                piece.first_step == 0};
        });
        played.outputs.resize(block.steps * words_for(output_width_));
        played.records.assign(layout == nullptr ? 0 : block.steps * layout->words, 0);
        played.loose.clear();
        played.inherited_outputs.clear();
        played.inherited_records.clear();
        played.steps = block.steps;
        played.failure.reset();

        std::uint64_t done = 0;
        abi::Request request{stretches_.data(), stretches_.size(), played.outputs.data(), nullptr, nullptr, &done};
        LooseListener loose(keys_, played.loose, done);
        const abi::Listener listener = loose.listener();
        std::vector<abi::Field> fields;
        abi::Records records{};
        if (layout != nullptr) {
            fields = field_table(keys_, *layout);
            records = {fields.data(), fields.size() - 1, played.records.data(), layout->words};
            request.listener = &listener;
            request.records = &records;
        }
        send(request, block);
    }

    [[nodiscard]] std::unique_ptr<Target> twin() const override {
        if (kernel_.turns != nullptr) return nullptr;
        return std::make_unique<LoadedTarget>(libraries_, kernel_, output_width_,
                                              can_measure_ ? std::optional(keys_) : std::nullopt);
    }

private:
    void send(const abi::Request& request, const Block& block) {
        const abi::Simulation& best = libraries_->best();
        const auto turn = take_turn();
        try {
            if (creator_ != &best && request.count != 0 && request.stretches->from_power_up) discard_design();
            if (design_ == nullptr) {
                creator_ = &best;
                design_ = best.create();
            }
            const auto start = std::chrono::steady_clock::now();
            (best.takes_over ? best : *creator_).run(design_, request);
            libraries_->count(std::chrono::steady_clock::now() - start);
        } catch (const std::runtime_error& failure) {
            discard_design();
            const Block::Piece& piece = block.piece_at(*request.step);
            throw tool_error("simulator-gave-up"_name,
                             fmt::format("{} gave up in test {}, from step {}", kernel_.name,
                                         block.rows->name(piece.test), piece.first_step + *request.step - piece.begin),
                             "look for logic that never settles", failure.what());
        } catch (...) {
            discard_design();
            throw;
        }
    }

    void discard_design() {
        if (design_ != nullptr) creator_->destroy(std::exchange(design_, nullptr));
    }

    [[nodiscard]] std::unique_lock<std::mutex> take_turn() const {
        return kernel_.turns == nullptr ? std::unique_lock<std::mutex>() : std::unique_lock(*kernel_.turns);
    }

    std::shared_ptr<Libraries> libraries_;
    Kernel kernel_;
    std::size_t output_width_;
    bool can_measure_;
    ProbeKeys keys_;
    const abi::Simulation* creator_ = nullptr;  ///< Of the design.
    void* design_ = nullptr;
    std::vector<abi::Stretch> stretches_;
};

}  // namespace

std::unique_ptr<Target> load_target(const VerilatedRecipe& recipe, std::size_t jobs, Kernel kernel,
                                    std::size_t output_width, std::optional<ProbeKeys> keys) {
    auto libraries = std::make_shared<Libraries>(ModelCode(recipe), jobs, kernel.turns);
    return std::make_unique<LoadedTarget>(std::move(libraries), std::move(kernel), output_width, std::move(keys));
}

}  // namespace hilt
