#include "sim/verilator/loaded_target.hpp"

#include <bit>
#include <ranges>
#include <stdexcept>
#include <utility>

#include <dlfcn.h>
#include <fmt/format.h>

#include "hil/core/error.hpp"
#include "hil/core/stepper.hpp"
#include "sim/verilator/abi.hpp"

namespace hilt {
namespace {

/// Turns what the probes report in one step into evaluations.
class Recorder {
public:
    explicit Recorder(const ProbeKeys& keys) : keys_(keys) {}
    /// Puts the evaluations into `loose` instead, each with the value that `step` has by then.
    Recorder(const ProbeKeys& keys, std::vector<Played::Loose>& loose, const std::uint64_t& step)
        : keys_(keys), loose_(&loose), step_(&step) {}

    [[nodiscard]] abi::Listener listener() {
        return {
            this, [](void* self, std::uint64_t word) { static_cast<Recorder*>(self)->words_.push_back(word); },
            [](void* self, std::uint64_t key, std::uint64_t word) { static_cast<Recorder*>(self)->record(key, word); }};
    }

    void begin_step() { evaluations_.clear(); }

    /// Verilator may run settled logic more than once, and a loop may repeat itself.
    std::span<const Evaluation> end_step() {
        normalise(evaluations_);
        return evaluations_;
    }

private:
    void record(std::uint64_t key, std::uint64_t last_word) {
        words_.push_back(last_word);
        const auto found = keys_.find(key);
        if (found == keys_.end()) throw std::logic_error("Verilator ran a probe that the source does not have");
        if (const std::optional<ProbedPoint>& point = found->second) {
            const Bits bits = Bits::from_words(point->conditions + 1, words_);
            keep({point->id, bits.slice(1, point->conditions), bits[0]});
        }
        words_.clear();
    }

    void keep(Evaluation evaluation) {
        if (loose_ == nullptr) {
            evaluations_.push_back(std::move(evaluation));
            return;
        }
        Played::Loose entry{*step_, std::move(evaluation)};
        auto place = loose_->end();
        while (place != loose_->begin() && entry < *std::prev(place)) --place;
        if (place == loose_->begin() || entry != *std::prev(place)) loose_->insert(place, std::move(entry));
    }

    const ProbeKeys& keys_;
    std::vector<std::uint64_t> words_;
    std::vector<Evaluation> evaluations_;
    std::vector<Played::Loose>* loose_ = nullptr;
    const std::uint64_t* step_ = nullptr;
};

std::vector<abi::Field> field_table(const ProbeKeys& keys, const RecordLayout& layout) {
    std::vector<abi::Field> table(std::bit_ceil((keys.size() * 4) + 1));
    for (const auto& [key, point] : keys) {
        if (!point || !layout.offsets.at(point->id)) continue;
        const std::size_t offset = *layout.offsets[point->id];
        std::size_t place = key % table.size();
        while (table[place].is_used) place = (place + 1) % table.size();
        table[place] = {key, ~std::uint64_t{0} >> (62 - point->conditions), static_cast<std::uint32_t>(offset / 64),
                        static_cast<std::uint8_t>(offset % 64), true};
    }
    return table;
}

/// A batch of short tests outgrows the processor's cache, and waiting for their rows would take a quarter of the time.
[[gnu::always_inline]] inline void prefetch(const Test& test) {
    for (const Row& row : test.rows | std::views::take(8)) {
        __builtin_prefetch(&row.inputs);
        __builtin_prefetch(&row.repeat);
    }
}

class LoadedTarget : public Target, public Stepper {
public:
    LoadedTarget(const fs::path& library, Kernel kernel, std::size_t output_width, std::optional<ProbeKeys> keys)
        : library_(library),
          kernel_(std::move(kernel)),
          output_width_(output_width),
          can_measure_(keys.has_value()),
          keys_(std::move(keys).value_or(ProbeKeys())),
          last_outputs_(output_width, 1) {
        const auto turn = take_turn();
        // Verilator's runtime has thread-local objects, so the library stays loaded.
        void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle != nullptr) simulation_ = static_cast<const abi::Simulation*>(dlsym(handle, "hilt_simulation"));
        if (simulation_ == nullptr) {
            throw tool_error(fmt::format("cannot load the Verilated design: {}", dlerror()),
                             fmt::format("delete '{}' and run again", library.parent_path().string()));
        }
    }

    ~LoadedTarget() override {
        const auto turn = take_turn();
        discard_design();
    }

    [[nodiscard]] TargetInfo info() const override { return {.kind = kernel_.kind, .can_measure = can_measure_}; }

    void run(std::span<const Test> tests, const Observer& observer) override {
        if (observer.on_step && !can_measure_) throw std::logic_error("this target has no probes");
        for (std::size_t index = 0; index < tests.size(); ++index) {
            const Test& test = tests[index];
            if (index + 1 < tests.size()) prefetch(tests[index + 1]);
            Trace outputs(output_width_, test.steps());
            if (observer.on_step) {
                measure(test, index, observer, outputs);
            } else {
                respond(test, outputs);
            }
            if (observer.on_response) observer.on_response(index, std::move(outputs));
        }
    }

    Result step(const std::string& test, std::uint64_t step, const Bits& inputs) override {
        const abi::Listener listener = recorder_.listener();
        const abi::Stretch one{inputs.words().data(), 1, true, step == 0};
        recorder_.begin_step();
        advance(test, step, std::span(&one, 1), last_outputs_.words(0), can_measure_ ? &listener : nullptr);
        return {last_outputs_.at(0), recorder_.end_step()};
    }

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

        std::uint64_t done = 0;
        abi::Request request{stretches_.data(), stretches_.size(), played.outputs.data(), nullptr, nullptr, &done};
        Recorder recorder(keys_, played.loose, done);
        const abi::Listener listener = recorder.listener();
        std::vector<abi::Field> fields;
        abi::Records records{};
        if (layout != nullptr) {
            fields = field_table(keys_, *layout);
            records = {fields.data(), fields.size() - 1, played.records.data(), layout->words};
            request.listener = &listener;
            request.records = &records;
        }
        send(request, [&] {
            const Block::Piece& piece = block.piece_at(done);
            return std::pair(block.rows->name(piece.test), piece.first_step + done - piece.begin);
        });
    }

    [[nodiscard]] std::unique_ptr<Stepper> twin() const override {
        return std::make_unique<LoadedTarget>(library_, kernel_, output_width_,
                                              can_measure_ ? std::optional(keys_) : std::nullopt);
    }

private:
    void respond(const Test& test, Trace& outputs) {
        stretches_.resize(test.rows.size());
        std::ranges::transform(test.rows, stretches_.begin(), [](const Row& row) {
            return abi::Stretch{row.inputs.words().data(), row.repeat, true};
        });
        if (outputs.steps() == 0) return;
        stretches_.front().from_power_up = true;
        advance(test.name, 0, stretches_, outputs.words(0), nullptr);
    }

    void measure(const Test& test, std::size_t index, const Observer& observer, Trace& outputs) {
        Recorder recorder(keys_);
        const abi::Listener listener = recorder.listener();
        std::uint64_t step = 0;
        for (const Row& row : test.rows) {
            for (std::uint64_t i = 0; i < row.repeat; ++i, ++step) {
                const abi::Stretch one{row.inputs.words().data(), 1, true, step == 0};
                recorder.begin_step();
                advance(test.name, step, std::span(&one, 1), outputs.words(step), &listener);
                observer.on_step(index, step, recorder.end_step());
            }
        }
    }

    void advance(const std::string& test, std::uint64_t step, std::span<const abi::Stretch> stretches,
                 std::span<std::uint64_t> outputs, const abi::Listener* listener) {
        send({stretches.data(), stretches.size(), outputs.data(), listener, nullptr, &step},
             [&] { return std::pair(test, step); });
    }

    /// `place` gives the test and the step that a failure is in.
    template <typename Place>
    void send(const abi::Request& request, const Place& place) {
        const auto turn = take_turn();
        try {
            if (design_ == nullptr) design_ = simulation_->create();
            simulation_->run(design_, request);
        } catch (const std::runtime_error& failure) {
            discard_design();
            const auto [test, step] = place();
            throw tool_error(fmt::format("{} gave up in test {}, from step {}", kernel_.name, test, step),
                             "look for logic that never settles", failure.what());
        } catch (...) {
            discard_design();
            throw;
        }
    }

    void discard_design() {
        if (design_ != nullptr) simulation_->destroy(std::exchange(design_, nullptr));
    }

    [[nodiscard]] std::unique_lock<std::mutex> take_turn() const {
        return kernel_.turns == nullptr ? std::unique_lock<std::mutex>() : std::unique_lock(*kernel_.turns);
    }

    fs::path library_;
    Kernel kernel_;
    std::size_t output_width_;
    bool can_measure_;
    ProbeKeys keys_;
    Recorder recorder_{keys_};
    Trace last_outputs_;
    const abi::Simulation* simulation_ = nullptr;
    void* design_ = nullptr;
    std::vector<abi::Stretch> stretches_;
};

}  // namespace

std::unique_ptr<Target> load_target(const fs::path& library, Kernel kernel, std::size_t output_width,
                                    std::optional<ProbeKeys> keys) {
    return std::make_unique<LoadedTarget>(library, std::move(kernel), output_width, std::move(keys));
}

}  // namespace hilt
