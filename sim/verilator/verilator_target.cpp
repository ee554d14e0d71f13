#include "sim/verilator/verilator_target.hpp"

#include <stdexcept>
#include <utility>

#include <dlfcn.h>
#include <fmt/format.h>

#include "sim/verilator/abi.hpp"
#include "sim/verilator/build.hpp"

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

class VerilatorTarget : public Target {
public:
    VerilatorTarget(const fs::path& library, std::size_t output_width, std::optional<ProbeKeys> keys)
        : output_width_(output_width), can_measure_(keys.has_value()), keys_(std::move(keys).value_or(ProbeKeys())) {
        // Verilator's runtime has thread-local objects, so the library stays loaded.
        void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (handle != nullptr) simulation_ = static_cast<const abi::Simulation*>(dlsym(handle, "hilt_simulation"));
        if (simulation_ == nullptr) {
            throw tool_error(fmt::format("cannot load the Verilated design: {}", dlerror()),
                             fmt::format("delete '{}' and run again", library.parent_path().string()));
        }
    }

    [[nodiscard]] TargetInfo info() const override { return {.kind = "verilator", .can_measure = can_measure_}; }

    void run(std::span<const Test> tests, const Observer& observer) override {
        if (observer.on_step && !can_measure_) throw std::logic_error("this target has no probes");
        for (std::size_t index = 0; index < tests.size(); ++index) {
            Trace outputs = run_one(tests[index], index, observer);
            if (observer.on_response) observer.on_response(index, std::move(outputs));
        }
    }

private:
    [[nodiscard]] Trace run_one(const Test& test, std::size_t index, const Observer& observer) const {
        Trace outputs(output_width_, test.steps());
        const std::unique_ptr<void, void (*)(void*)> design(simulation_->create(), simulation_->destroy);
        Recorder recorder(keys_);
        const abi::Listener listener = recorder.listener();
        std::uint64_t step = 0;
        const auto advance = [&](const Row& row, std::uint64_t steps, const abi::Listener* to) {
            try {
                simulation_->run(design.get(), row.inputs.words().data(), steps, outputs.words(step).data(), to);
            } catch (const std::runtime_error& failure) {
                throw tool_error(fmt::format("Verilator gave up in test {}, from step {}", test.name, step),
                                 "look for logic that never settles", failure.what());
            }
            step += steps;
        };
        for (const Row& row : test.rows) {
            if (!observer.on_step) advance(row, row.repeat, nullptr);
            for (std::uint64_t i = 0; observer.on_step && i < row.repeat; ++i) {
                recorder.begin_step();
                advance(row, 1, &listener);
                observer.on_step(index, step - 1, recorder.end_step());
            }
        }
        return outputs;
    }

    std::size_t output_width_;
    bool can_measure_;
    ProbeKeys keys_;
    const abi::Simulation* simulation_ = nullptr;
};

}  // namespace

std::unique_ptr<Target> open_verilator(const SourceSet& sources, const Interface& interface,
                                       std::optional<ProbeKeys> keys, std::size_t jobs) {
    return std::make_unique<VerilatorTarget>(build_verilated(sources, interface, jobs), interface.output_width(),
                                             std::move(keys));
}

}  // namespace hilt
