#include "host/frontend/synthesis/operators.hpp"

#include <algorithm>

namespace hilt {
namespace {

std::vector<Word> split(const Word& word, std::size_t width) {
    std::vector<Word> parts;
    for (auto start = word.begin(); start != word.end(); start += static_cast<std::ptrdiff_t>(width)) {
        parts.emplace_back(start, start + static_cast<std::ptrdiff_t>(width));
    }
    return parts;
}

class Operator {
public:
    Operator(CellBuilder& builder, const Cell& cell)
        : builder_(builder),
          aig_(builder.aig),
          cell_(cell),
          type_(cell.type),
          width_(cell.pins.at("Y").size()),
          a_(pin("A")),
          b_(pin("B")),
          a_signed_(cell.flag("A_SIGNED")),
          b_signed_(cell.flag("B_SIGNED")) {}

    std::optional<Word> build() {
        for (const auto family :
             {&Operator::multiplexer, &Operator::bitwise, &Operator::arithmetic, &Operator::shift}) {
            if (std::optional<Word> result = (this->*family)()) return resized(*result, width_, false);
        }
        if (const std::optional<Lit> truth = predicate()) return resized({*truth}, width_, false);
        return std::nullopt;
    }

private:
    Word pin(const std::string& name) {
        const auto found = cell_.pins.find(name);
        return found == cell_.pins.end() ? Word() : builder_.nets(found->second);
    }

    /// Both operands at one width. They are signed only if both are.
    [[nodiscard]] std::pair<Word, Word> operands(std::size_t width) const {
        return {resized(a_, width, a_signed_ && b_signed_), resized(b_, width, a_signed_ && b_signed_)};
    }

    std::optional<Word> multiplexer() {
        if (type_ == "$mux") return chosen(aig_, pin("S").front(), b_, a_);
        if (type_ == "$tribuf") return chosen(aig_, pin("EN").front(), a_, builder_.unknown(width_));
        if (type_ == "$bmux") return selected(aig_, split(a_, width_), pin("S"));
        Word result;
        const Word select = pin("S");
        if (type_ == "$pmux") {
            // Yosys makes these only of arms that exclude each other.
            result = a_;
            const std::vector<Word> arms = split(b_, width_);
            for (std::size_t i = 0; i < arms.size(); ++i) result = chosen(aig_, select[i], arms[i], result);
        } else if (type_ == "$bwmux") {
            for (std::size_t i = 0; i < width_; ++i) result.push_back(aig_.choose(select[i], b_[i], a_[i]));
        } else if (type_ == "$demux") {
            for (std::size_t i = 0; result.size() < width_; ++i) {
                const Lit chosen_here = equal(aig_, select, constant_word(i, select.size()));
                for (const Lit bit : a_) result.push_back(aig_.both(chosen_here, bit));
            }
        } else {
            return std::nullopt;
        }
        return result;
    }

    std::optional<Word> bitwise() {
        if (type_ == "$pos" || type_ == "$buf") return resized(a_, width_, a_signed_);
        if (type_ == "$not") return inverted(resized(a_, width_, a_signed_));
        Lit (Aig::*gate)(Lit, Lit) = nullptr;
        if (type_ == "$and") gate = &Aig::both;
        if (type_ == "$or") gate = &Aig::either;
        if (type_ == "$xor" || type_ == "$xnor") gate = &Aig::differ;
        if (gate == nullptr) return std::nullopt;
        auto [left, right] = operands(width_);
        for (std::size_t i = 0; i < width_; ++i) left[i] = (aig_.*gate)(left[i], right[i]) ^ (type_ == "$xnor");
        return left;
    }

    std::optional<Word> arithmetic() {
        if (type_ == "$neg") return difference(aig_, Word(width_), resized(a_, width_, a_signed_));
        if (type_ == "$pow") return raised();
        const bool divides = type_ == "$div" || type_ == "$mod";
        const auto [left, right] = operands(divides ? std::max({width_, a_.size(), b_.size()}) : width_);
        if (type_ == "$add") return sum(aig_, left, right);
        if (type_ == "$sub") return difference(aig_, left, right);
        if (type_ == "$mul") return product(aig_, left, right);
        if (!divides) return std::nullopt;
        Division result = divided(aig_, left, right, a_signed_ && b_signed_);
        if (a_signed_ && b_signed_ && (left.size() == 32 || left.size() == 64)) {
            // The lowest number divided by -1 overflows to itself, but Verilator gives 0 where the processor would
            // trap.
            const Lit overflows = aig_.all(Word{left.back(), right.back(), result.quotient.back()});
            result.quotient.back() = aig_.choose(overflows, builder_.unknown(1).front(), result.quotient.back());
        }
        const Lit defined = aig_.any(right);
        return chosen(aig_, defined, type_ == "$div" ? result.quotient : result.remainder,
                      builder_.unknown(left.size()));
    }

    Word raised() {
        const Word base = resized(a_, std::max(width_, a_.size()), a_signed_);
        Word result = power(aig_, base, b_);
        if (!b_signed_) return result;
        // A negative exponent gives 0, except that 1 and -1 keep their powers and 0 has none.
        Lit unit = equal(aig_, base, constant_word(1, base.size()));
        if (a_signed_) unit = aig_.either(unit, aig_.all(base));
        Word small = chosen(aig_, unit, result, Word(base.size()));
        const Lit defined = aig_.any(base);
        small = chosen(aig_, defined, small, builder_.unknown(base.size()));
        return chosen(aig_, b_.back(), small, result);
    }

    Word shifted_either_way(const Word& word, Lit fill) {
        Word down = shifted_down(aig_, word, b_, fill);
        if (!b_signed_) return down;
        return chosen(aig_, b_.back(), shifted_up(aig_, word, difference(aig_, Word(b_.size()), b_), fill), down);
    }

    std::optional<Word> shift() {
        const std::size_t width = std::max(width_, a_.size());
        const Word word = resized(a_, width, a_signed_);
        if (type_ == "$shl" || type_ == "$sshl") return shifted_up(aig_, word, b_, never);
        if (type_ == "$shr") return shifted_down(aig_, word, b_, never);
        if (type_ == "$sshr") return shifted_down(aig_, word, b_, a_signed_ ? word.back() : never);
        if (type_ == "$shift") return shifted_either_way(word, never);
        if (type_ != "$shiftx") return std::nullopt;
        const Word inside = shifted_either_way(resized(Word(a_.size(), always), width, false), never);
        Word result = shifted_either_way(word, never);
        const Word outside = builder_.unknown(width_);
        for (std::size_t i = 0; i < width_; ++i) result[i] = aig_.choose(inside[i], result[i], outside[i]);
        return result;
    }

    std::optional<Lit> predicate() {
        if (type_ == "$reduce_and") return aig_.all(a_);
        if (type_ == "$reduce_or" || type_ == "$reduce_bool") return aig_.any(a_);
        if (type_ == "$logic_not") return !aig_.any(a_);
        if (type_ == "$reduce_xor" || type_ == "$reduce_xnor") {
            Lit parity = Lit::constant(type_ == "$reduce_xnor");
            for (const Lit bit : a_) parity = aig_.differ(parity, bit);
            return parity;
        }
        if (type_ == "$logic_and" || type_ == "$logic_or") {
            const Lit left = aig_.any(a_);
            return type_ == "$logic_and" ? aig_.both(left, aig_.any(b_)) : aig_.either(left, aig_.any(b_));
        }
        const auto [left, right] = operands(std::max(a_.size(), b_.size()));
        const bool is_signed = a_signed_ && b_signed_;
        if (type_ == "$eq" || type_ == "$eqx") return equal(aig_, left, right);
        if (type_ == "$ne" || type_ == "$nex") return !equal(aig_, left, right);
        if (type_ == "$lt" || type_ == "$ge") return less(aig_, left, right, is_signed) ^ (type_ == "$ge");
        if (type_ == "$gt" || type_ == "$le") return less(aig_, right, left, is_signed) ^ (type_ == "$le");
        return std::nullopt;
    }

    CellBuilder& builder_;
    Aig& aig_;
    const Cell& cell_;
    std::string_view type_;
    std::size_t width_;
    Word a_;
    Word b_;
    bool a_signed_;
    bool b_signed_;
};

}  // namespace

Lit CellBuilder::net(Net id) {
    if (id == unknown_net) return unknown(1).front();
    if (id <= 1) return Lit::constant(id == 1);
    const auto index = static_cast<std::size_t>(id);
    if (index >= stand_ins_.size()) stand_ins_.resize(index + 1, unset);
    if (stand_ins_[index] == unset) {
        stand_ins_[index] = aig.add_input();
        net_of_input.push_back(id);
    }
    return stand_ins_[index];
}

Word CellBuilder::nets(std::span<const Net> ids) {
    Word word;
    word.reserve(ids.size());
    for (const Net id : ids) word.push_back(net(id));
    return word;
}

Word CellBuilder::unknown(std::size_t width) {
    Word word(width);
    for (Lit& bit : word) bit = aig.add_input();
    net_of_input.insert(net_of_input.end(), width, unknown_net);
    return word;
}

std::optional<Word> build_operator(CellBuilder& builder, const Cell& cell) {
    if (!cell.pins.contains("Y")) return std::nullopt;
    return Operator(builder, cell).build();
}

}  // namespace hilt
