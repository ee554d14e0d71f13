#pragma once

// Three-valued simulation of the netlist, a block at a time. It packs the probes' values as a simulator does, so that
// a step in which the two agree is one comparison of words.

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "hil/core/target.hpp"
#include "host/engine/simulate/block_simulator.hpp"
#include "host/model/design/design.hpp"
#include "host/run/prediction/plain_rails.hpp"

namespace hilt {

class ArraySimulator;

/// What a probe of the netlist sees in a step. What is unknown is absent, or left out of `care`.
struct Reading {
    std::optional<bool> enabled;
    std::optional<bool> outcome;  ///< Like the conditions, it means nothing if the probe is surely not enabled.
    Masked conditions;
};

/// What the netlist gives in a block: the bits that are surely 1, and those that are unknown. Each column has a packed
/// vector for each step.
struct Prediction {
    std::vector<std::uint64_t> outputs;
    std::vector<std::uint64_t> unknown_outputs;
    std::vector<std::uint64_t> records;
    std::vector<std::uint64_t> unknown_records;
};

class Predictor {
public:
    /// As in RecordLayout, but every probe has one, and a wide one takes several words.
    struct Field {
        PointId point = 0;
        std::size_t offset = 0;
        std::size_t conditions = 0;

        [[nodiscard]] bool fits_a_word() const { return conditions <= 62; }
        /// Its bits in a record, if it fits a word.
        [[nodiscard]] std::uint64_t in(const std::uint64_t* record) const {
            return (record[offset / 64] >> (offset % 64)) & (~std::uint64_t{0} >> (62 - conditions));
        }
        [[nodiscard]] Reading read(const std::uint64_t* record, const std::uint64_t* unknown_record) const;
    };

    /// Without `probes` it predicts only the outputs. The design must outlive it.
    Predictor(const Design& design, bool probes) : Predictor(design, design.netlist, probes) {}
    /// For another netlist of the design, whose first inputs are the design's. It must outlive it too.
    Predictor(const Design& design, const Netlist& netlist, bool probes);

    /// Those of the netlist's probes, and then one for the predicates if there are any.
    [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
    /// The field that starts at a bit of the record.
    [[nodiscard]] std::size_t field_at(std::size_t offset) const { return fields_at_[offset]; }
    /// Gives each point the field of its first probe.
    [[nodiscard]] const RecordLayout& layout() const { return layout_; }
    /// The first bit of every field.
    [[nodiscard]] const std::vector<std::uint64_t>& enable_bits() const { return enable_bits_; }
    /// How many steps a block should have, for the sake of memory.
    [[nodiscard]] std::size_t block_steps() const { return block_steps_; }

    /// The blocks of one test come in order.
    void predict(const Block& block, Prediction& prediction);
    /// The outputs in each step of a whole test, with the unknown bits left out of `care`.
    MaskedTrace outputs(const Test& test);

private:
    [[nodiscard]] std::vector<Lit> roots() const;
    [[nodiscard]] std::vector<Probe> probes() const;
    void lay_out();
    /// The literals for each column of a Prediction. `aig` has the rails.
    [[nodiscard]] std::vector<std::vector<Lit>> columns(Aig& aig, const std::function<Lit(Lit)>& surely) const;
    BlockSimulator compile_plain();
    /// Whether each test that begins in the block has the resets asserted in its first step.
    [[nodiscard]] bool opens_with_reset(const Block& block) const;
    /// Changes over to a program for tests that open in any way, or to one in which any input may be unknown too. Each
    /// is slower than the last, so it waits for the first test that needs it.
    void generalise(bool masks_inputs);
    void run(const Block& block);

    const Design& design_;
    const Netlist& netlist_;
    bool has_probes_;
    std::vector<Reset> resets_;                ///< Those that the program takes every test to open with.
    std::unique_ptr<PlainRails> plain_rails_;  ///< Null once the inputs are masked.
    Block masked_;
    std::size_t output_width_;
    std::size_t output_words_;
    std::size_t block_steps_ = 0;
    std::vector<Field> fields_;
    std::vector<std::size_t> fields_at_;
    std::vector<std::uint64_t> enable_bits_;
    RecordLayout layout_;
    std::optional<BlockSimulator> lanes_;
    std::shared_ptr<ArraySimulator> arrays_;  ///< In place of the lanes, for a netlist with large memories.
};

}  // namespace hilt
