#include "host/run/judge/kept_rows.hpp"

#include <algorithm>
#include <span>

#include "host/model/vectors/reader.hpp"
#include "host/model/vectors/traces.hpp"

namespace hilt {
namespace {

/// Over all tests, for the HTML report to draw.
constexpr std::size_t most_in_memory = 20'000;
/// Each test keeps its opening and this much more, however many came before it, while the tests are few.
constexpr std::size_t fewest_in_memory = 1000;
constexpr std::size_t few_tests = 100;
constexpr std::size_t rows_at_once = 16'384;

/// Writes what a step with a model expects, and returns the origin of that. A row has one origin, which never claims
/// more than its weakest value can. So a model's values take the place of recorded ones, unless the design has
/// departed from those.
Origin with_model(const Expected& expected, std::size_t first, std::size_t words, Origin origin, bool is_open,
                  std::uint64_t* value, std::uint64_t* care) {
    std::uint64_t given = 0;
    std::uint64_t modelled = 0;
    std::uint64_t added = 0;
    std::uint64_t departs = 0;
    for (std::size_t i = first; i < first + words; ++i) {
        given |= expected.care[i];
        modelled |= expected.model_care[i];
        added |= expected.model_care[i] & ~expected.care[i];
        departs |= (expected.value[i] ^ expected.simulated[i]) & expected.care[i] & ~expected.unknown[i];
    }
    const bool is_recorded = origin == Origin::recorded;
    const bool takes_model = is_open && modelled != 0 && (!is_recorded || departs == 0);
    for (std::size_t word = 0, i = first; word < words; ++word, ++i) {
        const std::uint64_t own = is_recorded && takes_model ? 0 : expected.care[i];
        const std::uint64_t more = takes_model ? expected.model_care[i] & ~own : 0;
        value[word] = (expected.value[i] & own) | (expected.model_value[i] & more);
        care[word] = own | more;
    }
    if (is_recorded) return takes_model ? Origin::model : origin;
    return given != 0 && (!takes_model || added == 0) ? origin : Origin::model;
}

void make_room(Rows& rows, std::size_t count, bool has_unknown) {
    rows.inputs.resize(count * words_for(rows.input_width));
    rows.unknown.resize(has_unknown ? rows.inputs.size() : 0);
    rows.expected.resize(count * words_for(rows.output_width));
    rows.care.resize(rows.expected.size());
    rows.repeats.resize(count, 1);
}

}  // namespace

void add_kept_rows(Rows& rows, const PlayedBlock& played, std::size_t piece, OracleKind oracle, Expected& expected) {
    const Block& block = played.block;
    const std::size_t in = words_for(rows.input_width);
    const std::size_t out = played.output_words();
    const Bits all = Bits::ones(rows.output_width);
    const bool has_model = !played.modelled.care.empty();
    const bool has_unknown = !block.unknown.empty() || !rows.unknown.empty();
    const std::size_t first = rows.parts.back().begin;
    expected.look_at(played, oracle);
    make_room(rows, rows.count + block.pieces[piece].steps, has_unknown);

    // Rows that the user wrote, and that gain nothing, stay apart.
    const bool joins = oracle != OracleKind::vectors || played.has_compared_recorded;
    std::size_t given = block.pieces[piece].first_row;
    std::uint64_t repeated = block.pieces[piece].first_repeat;
    std::size_t count = rows.count;
    const auto repeats = [&](const std::vector<std::uint64_t>& column, std::size_t words) {
        std::uint64_t differs = 0;
        for (std::size_t i = count * words; i < (count + 1) * words; ++i) differs |= column[i] ^ column[i - words];
        return differs == 0;
    };
    played.for_each_stretch(piece, [&](std::size_t begin, std::size_t end, const Rows::Label& label, bool is_open) {
        const std::string_view requirement = label.requirement;
        Origin last = Origin::person;
        for (std::size_t at = begin; at < end; ++at) {
            std::uint64_t* const value = rows.expected.data() + (count * out);
            std::uint64_t* const care = rows.care.data() + (count * out);
            Origin origin = oracle == OracleKind::recorded ? Origin::recorded : label.origin;
            if (has_model) origin = with_model(expected, at * out, out, origin, is_open, value, care);
            for (std::size_t word = 0, i = at * out; !has_model && word < out; ++word, ++i) {
                const bool records = oracle == OracleKind::recorded && is_open;
                care[word] = records ? all.words()[word] & ~expected.unknown[i] : expected.care[i];
                value[word] = care[word] & (records ? expected.simulated[i] : expected.value[i]);
            }
            for (std::size_t word = 0; word < in; ++word) {
                rows.inputs[(count * in) + word] = block.inputs[(at * in) + word];
                if (!block.unknown.empty()) rows.unknown[(count * in) + word] = block.unknown[(at * in) + word];
            }
            const std::size_t labels = rows.labels.size();
            if (at == begin || origin != last) rows.label_from(count, last = origin, requirement);
            for (; !joins && repeated == block.rows->repeat(given); repeated = 0) ++given;
            if ((repeated++ != 0 || joins) && count != first && repeats(rows.inputs, in) &&
                repeats(rows.expected, out) && repeats(rows.care, out) && (!has_unknown || repeats(rows.unknown, in)) &&
                labels == rows.labels.size()) {
                ++rows.repeats[count - 1];
            } else {
                ++count;
            }
        }
    });
    rows.parts.back().count = count - first;
    make_room(rows, rows.count = count, has_unknown);
}

KeptRows::KeptRows(Report& report, bool keeps_all)
    : report_(report), rows_{report.interface.input_width(), report.interface.output_width()} {
    if (!keeps_all) spool_.emplace(report.interface);
}

void KeptRows::add(const PlayedBlock& played, std::size_t piece) {
    const Block::Piece& own = played.block.pieces[piece];
    if (own.first_step == 0) {
        if (rows_.count >= rows_at_once || !own.ends_test) flush(false);
        if (spool_) spool_->mark();
        rows_.begin_part(report_.tests.size(), played.block.rows->name(own.test));
        report_.tests.push_back({rows_.names.back()});
        report_.results.emplace_back();
        steps_.push_back(0);
    }
    add_kept_rows(rows_, played, piece, report_.oracle, expected_);
    steps_.back() += own.steps;
    if (!own.ends_test) flush(true);
}

void KeptRows::flush(bool goes_on) {
    std::optional<Row> open;
    if (goes_on && rows_.parts.back().count != 0) {
        open = rows_.row(--rows_.count);
        --rows_.parts.back().count;
    }
    if (spool_) spool_->write(rows_);
    for (const Rows::Part& part : rows_.parts) keep_in_memory(part);
    rows_.clear();
    if (goes_on)
        rows_.begin_part(report_.tests.size() - 1, report_.tests.back().name,
                         steps_.back() - (open ? open->repeat : 0));
    if (open) rows_.add(*open);
}

void KeptRows::keep_in_memory(const Rows::Part& part) {
    const std::size_t end = part.begin + part.count;
    std::set<std::string>& requirements = report_.results[part.test].requirements;
    if (part.count != 0) requirements.merge(split_ids(rows_.label(part.begin).requirement));
    for (auto label = std::ranges::upper_bound(rows_.labels, part.begin, {}, &Rows::Label::begin);
         label != rows_.labels.end() && label->begin < end; ++label)
        requirements.merge(split_ids(label->requirement));

    std::vector<Row>& kept = report_.tests[part.test].rows;
    const std::size_t fewest = report_.interface.opening_steps() + (part.test < few_tests ? fewest_in_memory : 0);
    if (kept.empty()) opening_ = OpeningCount(report_.interface);
    const auto is_opening = [&] { return !opening_.is_over() && opening_.holds_resets(); };
    std::size_t row = part.begin;
    for (; row < end && (!spool_ || in_memory_ < most_in_memory || kept.size() < fewest || is_opening());
         ++row, ++in_memory_) {
        const Row& own = kept.emplace_back(rows_.row(row));
        opening_.take(own.inputs.words(), own.repeat, own.unknown.words());
    }
    has_dropped_ = has_dropped_ || row < end;
}

Test KeptRows::latest(std::uint64_t steps) {
    Test test = report_.tests.back();
    if (const std::uint64_t written = std::min(rows_.parts.back().first_step, steps); test.steps() < written) {
        const ScratchFolder scratch;
        spool_.value().copy_from_mark(scratch.path() / "test.csv");
        VectorReader reader(scratch.path() / "test.csv", report_.interface);
        test.rows.clear();
        Rows rows{rows_.input_width, rows_.output_width};
        for (std::uint64_t done = 0; done < written && reader.next(rows, rows_at_once); rows.clear()) {
            for (std::size_t row = 0; row < rows.count; done += rows.repeat(row++)) test.rows.push_back(rows.row(row));
        }
    }
    for (Row& row : rows_.test(report_.tests.size() - 1).rows) test.rows.push_back(std::move(row));
    return first_steps(test, steps);
}

void KeptRows::finish() {
    flush(false);
    if (!has_dropped_) return;
    const std::shared_ptr<Spool> spool = spool_.value().finish();
    spool->steps = std::move(steps_);
    report_.spool = spool;
}

}  // namespace hilt
