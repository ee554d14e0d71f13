// What the crossing should do, by the rules in README.md.

#include <cstdint>

#include "hilt_model.hpp"

class Crossing {
public:
    void step(const hilt::ClockedInputs& in, hilt::Outputs& out) {
        out.busy = writer_.is_busy();
        out.valid = reader_.valid;
        out.got = reader_.word;

        // If both clocks tick in one step, each side sees the other as it was before.
        const Writer writer = writer_;
        if (in.wclk.rises) writer_ = in.rst ? Writer() : writer_.next(in, reader_.taken);
        if (in.rclk.rises) reader_ = in.rst ? Reader() : reader_.next(writer);
    }

private:
    /// A level from the other side, as two ticks of this side pass it on.
    struct Late {
        bool first = false;
        bool second = false;

        [[nodiscard]] Late next(bool level) const { return {level, first}; }
    };

    struct Writer {
        bool sent = false;  ///< It changes with each word.
        std::uint64_t word = 0;
        Late taken;

        [[nodiscard]] bool is_busy() const { return sent != taken.second; }
        [[nodiscard]] Writer next(const hilt::Inputs& in, bool reader_has_taken) const {
            const bool sends = in.send && !is_busy();
            return {sent != sends, sends ? in.data : word, taken.next(reader_has_taken)};
        }
    };

    struct Reader {
        bool taken = false;  ///< It changes with each word.
        bool valid = false;
        std::uint64_t word = 0;
        Late sent;

        [[nodiscard]] Reader next(const Writer& writer) const {
            const bool arrives = sent.second != taken;
            return {sent.second, arrives, arrives ? writer.word : word, sent.next(writer.sent)};
        }
    };

    Writer writer_;
    Reader reader_;
};

HILT_MODEL(Crossing);
