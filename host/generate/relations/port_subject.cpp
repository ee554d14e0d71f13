// A design's ports as a model: a Test has steps, and each step has a property for each port. Such a step is a cycle.
// With several clocks it also says which of them tick.

#include <algorithm>

#include "hil/core/clocking.hpp"
#include "host/generate/mcdc/generate.hpp"
#include "host/generate/reach/legal_rows.hpp"
#include "host/generate/relations/subject.hpp"
#include "host/model/text/terminal.hpp"
#include "host/model/vectors/cycle.hpp"

namespace hilt::relations {
namespace {

Property property_for(const Port& port, bool can_change) {
    const Type::Kind kind = port.width == 1 ? Type::Kind::bit : Type::Kind::integer;
    return {port.name, {.kind = kind, .width = port.width, .is_signed = port.is_signed && port.width > 1}, can_change};
}

Value value_of(const Port& port, const Bits& all) {
    const Bits bits = all.slice(port.offset, port.width);
    Integer number;
    for (std::size_t word = bits.words().size(); word-- > 0;) number = (number << 64U) + bits.words()[word];
    if (port.is_signed && port.width > 1 && bits[port.width - 1]) number -= Integer(1) << port.width;
    return Value(std::move(number));
}

Bits bits_of(const Port& port, Integer number) {
    if (number < 0) number += Integer(1) << port.width;
    std::vector<std::uint64_t> words;
    for (; words.size() < words_for(port.width); number >>= 64U)
        words.push_back((number & ~std::uint64_t{0}).convert_to<std::uint64_t>());
    return Bits::from_words(port.width, words);
}

class PortSubject : public Subject {
public:
    explicit PortSubject(const Design& design)
        : design_(design),
          interface_(design.interface),
          clocking_(interface_),
          cycle_(interface_),
          ports_(data_inputs(interface_)),
          fixed_rests_(rest_bits(interface_)),
          idle_(interface_.with_reset(Bits(interface_.input_width()), false)),
          opening_(interface_.opening_steps(), interface_.with_reset(idle_, true)) {
        for (const Port& port : ports_) step_.properties.push_back(property_for(port, true));
        add_clocks();
        answered_step_.properties = step_.properties;
        // In a response, what cannot change is taken for an output.
        for (Property& given : answered_step_.properties) given.can_change = true;
        for (const Port& port : interface_.outputs) answered_step_.properties.push_back(property_for(port, false));
        test_.properties = {{"steps", Type::list_of(Type::object(step_)), true}};
        response_.properties = {{"steps", Type::list_of(Type::object(answered_step_))}};
        if (design.assumptions.empty()) return;
        legality_.emplace(design);
        if (legal_rows(test_with({})) == opening_.size()) return;
        opening_ = rows_of(random_tests(design, 1, 1, 1).front());
        opening_.resize(interface_.opening_steps());
    }

    [[nodiscard]] Metamodel metamodel() const override { return {{&test_}, &response_, true}; }
    [[nodiscard]] bool is_design(std::size_t /*input*/) const override { return false; }

    std::vector<Sample> sources(std::size_t /*input*/, std::size_t count, Random& random) override {
        std::vector<Sample> found = short_sequences(every_step());
        found.erase(found.begin());
        // The engine's tests keep to the assumptions and know the design's constants, but change their inputs seldom.
        const std::uint64_t longest = interface_.clocks.empty() ? 4 : 32;
        for (const Test& test : random_tests(design_, count, longest, random.word())) {
            Sample rows = rows_of(test);
            rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(opening_.size()));
            rows.resize(std::min(rows.size(), random.any_scale(2 * longest)));
            for (Bits& row : rows) row = as_step(row);
            if (found.size() % 2 == 0) {
                Sample busy = rows;
                std::ranges::generate(busy, [&] { return any_step(random); });
                if (legal_rows(test_with(busy)) == row_of(busy.size())) rows = busy;
            }
            rows.resize((std::max(legal_rows(test_with(rows)), opening_.size()) - opening_.size()) / cycle_.steps());
            if (!rows.empty()) found.push_back(std::move(rows));
        }
        return found;
    }

    [[nodiscard]] Value model_of(std::size_t /*input*/, const Sample& sample) const override {
        return model_with(sample, nullptr);
    }

    [[nodiscard]] std::optional<Sample> sample_of(std::size_t /*input*/, const Value& model) const override {
        Sample sample;
        for (const Value& step : model.items().front().items()) {
            Bits& row = sample.emplace_back(idle_);
            for (std::size_t i = 0; i < ports_.size(); ++i)
                row.assign(ports_[i].offset, bits_of(ports_[i], step.items()[i].integer()));
            for (const auto& [property, rest] : free_clocks_)
                row.set(rest.offset, step.items()[property].integer() == 0);
        }
        return sample.empty() ? std::nullopt : std::optional(std::move(sample));
    }

    [[nodiscard]] std::vector<Port> fields(std::size_t /*input*/, const Footprint* footprint) const override {
        const auto is_read = [&](std::size_t property) {
            return footprint == nullptr || footprint->everywhere.contains(&step_.properties[property]);
        };
        std::vector<Port> read;
        for (std::size_t i = 0; i < ports_.size(); ++i) {
            if (is_read(i)) read.push_back(ports_[i]);
        }
        for (const auto& [property, rest] : free_clocks_) {
            if (is_read(property)) read.push_back(rest);
        }
        return read;
    }

    [[nodiscard]] std::string text_of(std::size_t /*input*/, const Sample& sample) const override {
        return counted(sample.size(), "step") + (opening_.empty() ? "" : " after reset");
    }

    [[nodiscard]] Test test_of(std::span<const Sample> samples) const override { return test_with(samples.front()); }

    [[nodiscard]] Value response_of(std::span<const Sample> samples, const MaskedTrace& outputs) const override {
        return model_with(samples.front(), &outputs);
    }

private:
    /// A clock of which a test may choose whether it ticks.
    struct FreeClock {
        std::size_t property = 0;  ///< Of a step.
        Port rest;
    };

    [[nodiscard]] std::size_t shown_clocks() const {
        return interface_.clocks.size() > 1 ? interface_.clocks.size() : 0;
    }

    void add_clocks() {
        for (const Clock& clock : std::span(interface_.clocks).first(shown_clocks())) {
            const bool is_free = clock.period == 0 && clock.rest;
            if (is_free) {
                free_clocks_.push_back({step_.properties.size(), {.name = clock.name, .offset = *clock.rest}});
                fixed_rests_.set(*clock.rest, false);
            }
            step_.properties.push_back(property_for({clock.name}, is_free));
        }
    }

    /// Without a reset, and without a rest that no property shows.
    [[nodiscard]] Bits as_step(const Bits& inputs) const {
        return interface_.with_reset(inputs & ~fixed_rests_, false);
    }
    /// The row of a test in which a step of its sample begins.
    [[nodiscard]] std::size_t row_of(std::size_t step) const { return opening_.size() + (step * cycle_.steps()); }

    static Sample rows_of(const Test& test) {
        Sample rows;
        for (const Row& row : test.rows) rows.insert(rows.end(), row.repeat, row.inputs);
        return rows;
    }

    [[nodiscard]] Test test_with(const Sample& sample) const {
        Test test;
        const Masked nothing = Masked::unchecked(interface_.output_width());
        for (const Bits& inputs : opening_) test.rows.push_back({inputs, nothing});
        for (const Bits& inputs : sample) {
            test.rows.push_back({inputs, nothing});
            if (cycle_.steps() == 2) test.rows.push_back({cycle_.second(inputs), nothing});
        }
        return test;
    }

    std::size_t legal_rows(const Test& test) {
        return legality_ ? legality_->legal_rows(std::span(&test, 1)).front() : test.rows.size();
    }

    /// None if the inputs are too wide for that.
    [[nodiscard]] Sample every_step() const {
        constexpr std::size_t widest = 8;
        if (interface_.input_width() - interface_.resets.size() - fixed_rests_.count() > widest) return {};
        const std::vector<Port> parts = fields(0, nullptr);
        std::set<Bits> steps;
        for (std::uint64_t code = 0; code < (1U << widest); ++code) {
            Bits step = idle_;
            std::uint64_t left = code;
            for (const Port& port : parts)
                step.assign(port.offset, Bits(port.width, std::exchange(left, left >> port.width)));
            steps.insert(step);
        }
        return {steps.begin(), steps.end()};
    }

    Bits any_step(Random& random) const {
        std::vector<std::uint64_t> words(words_for(idle_.width()));
        std::ranges::generate(words, [&] { return random.word(); });
        return as_step(Bits::from_words(idle_.width(), words));
    }

    [[nodiscard]] Value model_with(const Sample& sample, const MaskedTrace* outputs) const {
        Ticker ticker(clocking_);
        for (const Bits& inputs : opening_) ticker.advance(ticker.ticks(inputs.words()));
        Items steps;
        for (const Bits& inputs : sample) {
            Items properties;
            for (const Port& port : ports_) properties.push_back(value_of(port, inputs));
            const ClockSet ticks = ticker.ticks(inputs.words());
            ticker.advance(ticks);
            for (std::size_t i = 0; i < shown_clocks(); ++i) properties.emplace_back(Integer((ticks >> i) & 1U));
            if (outputs != nullptr) {
                const Masked all = outputs->at(row_of(steps.size()));
                for (const Port& port : interface_.outputs)
                    properties.push_back(all.care.slice(port.offset, port.width).all() ? value_of(port, all.value)
                                                                                       : Value());
            }
            steps.emplace_back(Shape::object, std::move(properties));
        }
        return {Shape::object, {Value(Shape::list, std::move(steps))}};
    }

    const Design& design_;
    const Interface& interface_;
    Clocking clocking_;
    Cycle cycle_;
    std::vector<Port> ports_;
    std::vector<FreeClock> free_clocks_;
    Bits fixed_rests_;
    Bits idle_;
    Sample opening_;
    std::optional<LegalRows> legality_;
    Class step_{"Step"};
    Class answered_step_{"Step with outputs"};
    Class test_{"Test"};
    Class response_{"Test"};
};

}  // namespace

std::unique_ptr<Subject> port_subject(const Design& design) {
    return std::make_unique<PortSubject>(design);
}

}  // namespace hilt::relations
