#include "hil/player/codec.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/format.h>

#include "constants/hilt_player_protocol.hpp"
#include "hil/core/error.hpp"

namespace hilt {
namespace {

namespace protocol = player_protocol;

static_assert(identity_size == protocol::identity_bytes);
static_assert(std::endian::native == std::endian::little, "words are copied to and from the stream as they lie");

constexpr std::uint64_t longest_run = 256;
constexpr std::uint64_t shortest_hold = 2;
constexpr std::uint64_t longest_hold = std::uint64_t{1} << (8 * protocol::count_bytes);
constexpr const char* program_again = "program the board again; if that does not help, report this as a bug in hilt";

constexpr std::size_t bytes_for(std::size_t bits) {
    return (std::max<std::size_t>(bits, 1) + 7) / 8;
}

// A hold costs its own header and count, and a new header for the ordinary steps after it. Its first and last steps
// are always answered, each with an index, so a hold of two steps gains nothing on the way back.
bool worth_a_hold(std::uint64_t steps, std::size_t vector_bytes) {
    constexpr std::size_t overhead = 1 + protocol::count_bytes + 2;
    return steps > shortest_hold && (steps - 1) * vector_bytes > overhead;
}

std::size_t vector_bytes_of(const Rows& rows, Mark mark) {
    return bytes_for(rows.input_width - (mark == Mark::rest ? 1 : 0));
}

bool rewinds_before(const Rows::Part& part, Mark mark) {
    return mark == Mark::rewind && part.first_step == 0 && part.count != 0;
}

// The bits of a command's first byte that the row decides.
std::uint8_t flags_of(const Rows& rows, std::size_t row, Mark mark) {
    if (mark != Mark::rest) return 0;
    const std::uint64_t top_word = rows.inputs[((row + 1) * words_for(rows.input_width)) - 1];
    return top_word >> ((rows.input_width - 1) % 64) != 0 ? protocol::command_mark : 0;
}

// Calls visit(row, steps, hold) for each share of a row. Encoder and decoder must agree on these shares.
template <typename Visit>
void for_each_share(const Rows& rows, const Rows::Part& part, Mark mark, Visit visit) {
    for (std::size_t row = part.begin; row < part.begin + part.count; ++row) {
        for (std::uint64_t left = rows.repeat(row); left > 0;) {
            const std::uint64_t steps = std::min(left, longest_hold);
            visit(row, steps, worth_a_hold(steps, vector_bytes_of(rows, mark)));
            left -= steps;
        }
    }
}

void append_vector(const Rows& rows, std::size_t row, Mark mark, Bytes& into) {
    if (rows.input_width == 0) {
        into.push_back(0);
        return;
    }
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&rows.inputs[row * words_for(rows.input_width)]);
    into.insert(into.end(), bytes, bytes + vector_bytes_of(rows, mark));
}

}  // namespace

const unsigned player_version = protocol::version;

Identity parse_identity(std::span<const std::uint8_t> bytes) {
    if (bytes.size() < identity_size) {
        throw tool_error("short-identity"_name,
                         fmt::format("the board's identity has {} bytes, not {}", bytes.size(), identity_size),
                         program_again);
    }
    Identity identity{.version = bytes[0], .fresh = bytes[1] == 1};
    std::memcpy(&identity.image, &bytes[2], sizeof identity.image);
    return identity;
}

void encode_part(const Rows& rows, const Rows::Part& part, Bytes& into, Mark mark) {
    if (rewinds_before(part, mark)) {
        // It has the first step's inputs, so a design at power-up sees none that the test has not.
        into.insert(into.end(), {protocol::command_mark, 0});
        append_vector(rows, part.begin, mark, into);
    }
    const std::size_t start = into.size();
    std::size_t command = start;  // Where the latest command begins.
    std::uint64_t room = 0;       // For further ordinary steps in it.
    for_each_share(rows, part, mark, [&](std::size_t row, std::uint64_t steps, bool hold) {
        const std::uint8_t flags = flags_of(rows, row, mark);
        if (hold) {
            command = into.size();
            room = 0;
            into.push_back(static_cast<std::uint8_t>(flags | protocol::command_hold));
            append_vector(rows, row, mark, into);
            into.push_back(static_cast<std::uint8_t>(steps - shortest_hold));
            into.push_back(static_cast<std::uint8_t>((steps - shortest_hold) >> 8));
            return;
        }
        for (; steps > 0; --steps, --room) {
            if (room == 0 || into[command] != flags) {
                command = into.size();
                room = longest_run;
                into.insert(into.end(), {flags, 0});
            }
            into[command + 1] = static_cast<std::uint8_t>(longest_run - room);
            append_vector(rows, row, mark, into);
        }
    });
    if (into.size() > start) into[command] |= protocol::command_last;
}

ResponseDecoder::ResponseDecoder(const Rows& rows, const Rows::Part& part, std::size_t output_bits, Mark mark)
    : rows_(rows),
      part_(part),
      output_bits_(output_bits),
      output_bytes_(bytes_for(output_bits)),
      to_skip_(rewinds_before(part, mark) ? output_bytes_ : 0),
      latest_(words_for(output_bits)) {
    std::uint64_t step = 0;
    for_each_share(rows, part, mark, [&](std::size_t, std::uint64_t steps, bool hold) {
        if (hold || stretches_.empty() || stretches_.back().hold) stretches_.push_back({step, step, hold});
        step += steps;
        stretches_.back().end = step;
    });
    done_ = stretches_.empty();
}

std::size_t ResponseDecoder::feed(std::span<const std::uint8_t> bytes) {
    const std::size_t offered = bytes.size();
    const std::size_t skipped = std::min(offered, to_skip_);
    to_skip_ -= skipped;
    bytes = bytes.subspan(skipped);
    while (!bytes.empty() && stretch_ < stretches_.size()) {
        const std::size_t size = output_bytes_ + (stretches_[stretch_].hold ? protocol::count_bytes : 0);
        const auto part = bytes.first(std::min(bytes.size(), size - partial_.size()));
        bytes = bytes.subspan(part.size());
        if (part.size() == size) {
            read_record(part);
            continue;
        }
        partial_.insert(partial_.end(), part.begin(), part.end());
        if (partial_.size() == size) {
            read_record(partial_);
            partial_.clear();
        }
    }
    if (bytes.empty() || done_) return offered - bytes.size();
    read_end(bytes.front());
    return offered - bytes.size() + 1;
}

void ResponseDecoder::take(std::uint64_t steps, std::vector<std::uint64_t>& into) {
    for (; steps > 0; --steps, ++taken_) {
        if (!records_.empty() && records_.front() == taken_) {
            records_.pop_front();
            for (std::uint64_t& word : latest_) {
                word = records_.front();
                records_.pop_front();
            }
        }
        for (const std::uint64_t word : latest_) into.push_back(word);
    }
}

void ResponseDecoder::read_record(std::span<const std::uint8_t> record) {
    const Stretch& stretch = stretches_[stretch_];
    if (stretch.hold) {
        const std::uint64_t step = stretch.begin + record[0] + (std::uint64_t{record[1]} << 8);
        const std::uint64_t latest = step_ == stretch.begin ? step_ : stretch.end - 1;
        if (step < step_ || step > latest) reject(fmt::format("it answers for step {}", part_.first_step + step));
        step_ = step;
        record = record.subspan(protocol::count_bytes);
    }
    const std::size_t last_byte_bits = std::max<std::size_t>(output_bits_, 1) - 8 * (output_bytes_ - 1);
    if (record.back() >> last_byte_bits != 0) reject("it sets a bit past the design's outputs");
    records_.push_back(step_);
    for (std::size_t at = 0; at < 8 * latest_.size(); at += 8)
        std::memcpy(&records_.emplace_back(), &record[at], std::min<std::size_t>(8, output_bytes_ - at));
    if (++step_ == stretch.end) ++stretch_;
}

void ResponseDecoder::read_end(std::uint8_t byte) {
    if (byte != protocol::end_unbroken && byte != protocol::end_broken) {
        reject(fmt::format("it has {:#04x} where the test should end", byte));
    }
    unbroken_ = byte == protocol::end_unbroken;
    done_ = true;
}

void ResponseDecoder::reject(const std::string& reason) const {
    throw tool_error("impossible-response"_name,
                     fmt::format("the board's response at step {} of test '{}' cannot be right: {}",
                                 part_.first_step + step_, rows_.name(part_.test), reason),
                     program_again);
}

}  // namespace hilt
