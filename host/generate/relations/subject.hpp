#pragma once

// The design as relations see it. `input` is a position among the metamodel's inputs.

#include <memory>

#include "hil/core/test.hpp"
#include "host/engine/graph/random.hpp"
#include "host/generate/relations/plan.hpp"
#include "host/generate/relations/sample.hpp"

namespace hilt {
struct Design;
namespace automata {
struct Automaton;
}
}  // namespace hilt

namespace hilt::relations {

class Subject {
public:
    Subject() = default;
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;
    virtual ~Subject() = default;

    [[nodiscard]] virtual Metamodel metamodel() const = 0;
    /// Whether a source of this class is the design itself, and so must stay as it is.
    [[nodiscard]] virtual bool is_design(std::size_t input) const = 0;
    /// The enumerated sources, and `count` random ones.
    virtual std::vector<Sample> sources(std::size_t input, std::size_t count, Random& random) = 0;

    [[nodiscard]] virtual Value model_of(std::size_t input, const Sample& sample) const = 0;
    /// None if the design cannot be given such a model.
    [[nodiscard]] virtual std::optional<Sample> sample_of(std::size_t input, const Value& model) const = 0;
    /// The parts of a row that the footprint reads everywhere, or all of them if it is null.
    [[nodiscard]] virtual std::vector<Port> fields(std::size_t input, const Footprint* footprint) const = 0;
    [[nodiscard]] virtual std::string text_of(std::size_t input, const Sample& sample) const = 0;

    /// The test that runs a sample of each input.
    [[nodiscard]] virtual Test test_of(std::span<const Sample> samples) const = 0;
    [[nodiscard]] virtual Value response_of(std::span<const Sample> samples, const MaskedTrace& outputs) const = 0;
};

/// Any design, with the class `Test`. The design must outlive it.
std::unique_ptr<Subject> port_subject(const Design& design);

/// An emitted automaton, with the classes `Automaton` and `Words`. It must be deterministic, and an acceptor must have
/// the input `finals`. The interface must outlive it.
std::unique_ptr<Subject> automaton_subject(const Interface& interface, automata::Automaton automaton);

/// Every sequence of `rows`, from the empty one up to the greatest length at which they number about a hundred.
std::vector<Sample> short_sequences(std::span<const Bits> rows);

}  // namespace hilt::relations
