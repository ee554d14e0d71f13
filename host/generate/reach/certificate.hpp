#pragma once

// The clauses that a search has learnt are about its own graph. A certificate says the same of the design's hardware,
// so that a checker can read it, and so that a search under other premises can try it.

#include <memory>
#include <utility>
#include <vector>

#include "host/engine/prove/lemmas.hpp"
#include "host/model/design/objectives.hpp"
#include "host/model/design/test_graph.hpp"

namespace hilt {

/// Clauses that hold in each step of the hardware that keeps to some premises.
struct Certificate {
    /// A bit that the clauses read.
    struct Signal {
        /// An input or a latch of the hardware; that such a latch is undefined; that some rounds are past.
        enum class Kind : std::uint8_t { leaf, undefined, after };
        Kind kind = Kind::leaf;
        Lit leaf;
        std::size_t rounds = 0;

        friend std::strong_ordering operator<=>(const Signal&, const Signal&) = default;
    };

    Premises premises;
    int depth = 1;                ///< Of the induction.
    std::vector<Signal> signals;  ///< By input of `logic`.
    Aig logic;
    std::vector<Clause> clauses;
    /// They are inductive, and rule out what was proved. If not, they are only worth trying.
    bool is_complete = false;
};

using Certificates = std::vector<std::shared_ptr<const Certificate>>;

/// Adds it, unless it is null or there.
void add_certificate(Certificates& certificates, const std::shared_ptr<const Certificate>& certificate);

/// The literals of the hardware that a graph must have among its roots to take these certificates.
Word roots_of(const Certificates& certificates);

/// The certificate's clauses in a graph of the same design, for steps that have kept to that graph's assumptions.
std::vector<Clause> clauses_in(TestGraph& graph, const Certificate& certificate);

/// What making certificates gets of the time: all that is left, but a few seconds even after a time-out or an
/// interrupt, since those must not cost the proofs that were found.
Deadline with_grace(const Deadline& deadline);

/// What the proofs of a finished search rest on. It is a copy, so its work can go on beside other work on the graph.
class Grounds {
public:
    /// The lemmas rule out `goals`, which are `possibly` literals of the graph.
    Grounds(TestGraph& graph, const Lemmas& lemmas, Word goals);

    /// Null if there are no goals. `premises` are those of the graph's proofs. It has only the clauses that the goals
    /// need, unless the deadline came first.
    [[nodiscard]] std::shared_ptr<const Certificate> certificate(Premises premises, const Deadline& deadline) const;

private:
    [[nodiscard]] std::vector<Clause> clauses_about_hardware() const;
    void translate(const std::vector<Clause>& clauses, Certificate& certificate) const;

    Word goals_;
    int depth_;
    Lit legal_;
    Lit was_legal_;
    Aig aig_;
    std::vector<std::pair<Certificate::Signal, Lit>> signals_;
    std::vector<Clause> clauses_;
};

}  // namespace hilt
