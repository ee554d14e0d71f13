#include "sim/verilator/loaded_target.hpp"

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
            evaluations_.push_back({point->id, bits.slice(1, point->conditions), bits[0]});
        }
        words_.clear();
    }

    const ProbeKeys& keys_;
    std::vector<std::uint64_t> words_;
    std::vector<Evaluation> evaluations_;
};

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
        : kernel_(std::move(kernel)),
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
        const abi::Stretch one{inputs.words().data(), 1};
        recorder_.begin_step();
        advance(test, step, std::span(&one, 1), last_outputs_.words(0), can_measure_ ? &listener : nullptr);
        return {last_outputs_.at(0), recorder_.end_step()};
    }

private:
    void respond(const Test& test, Trace& outputs) {
        stretches_.resize(test.rows.size());
        std::ranges::transform(test.rows, stretches_.begin(),
                               [](const Row& row) { return abi::Stretch{row.inputs.words().data(), row.repeat}; });
        if (outputs.steps() != 0) advance(test.name, 0, stretches_, outputs.words(0), nullptr);
    }

    void measure(const Test& test, std::size_t index, const Observer& observer, Trace& outputs) {
        Recorder recorder(keys_);
        const abi::Listener listener = recorder.listener();
        std::uint64_t step = 0;
        for (const Row& row : test.rows) {
            const abi::Stretch one{row.inputs.words().data(), 1};
            for (std::uint64_t i = 0; i < row.repeat; ++i, ++step) {
                recorder.begin_step();
                advance(test.name, step, std::span(&one, 1), outputs.words(step), &listener);
                observer.on_step(index, step, recorder.end_step());
            }
        }
    }

    void advance(const std::string& test, std::uint64_t step, std::span<const abi::Stretch> stretches,
                 std::span<std::uint64_t> outputs, const abi::Listener* listener) {
        const auto turn = take_turn();
        try {
            if (design_ == nullptr) design_ = simulation_->create();
            simulation_->run(design_, {step == 0, stretches.data(), stretches.size(), outputs.data(), listener, &step});
        } catch (const std::runtime_error& failure) {
            discard_design();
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
